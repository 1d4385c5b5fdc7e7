// Keeps the address bar equal to the current link. Replacing, not pushing, leaves the history alone.
export default function ({ data }) {
  const search = `?${data.query}`;
  if (location.search !== search) history.replaceState(history.state, "", search + location.hash);
}
