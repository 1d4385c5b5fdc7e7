// Keeps the address bar equal to the current link. Replacing, not pushing, leaves the history alone.
export default function ({ data }) {
  if (location.search !== `?${data}`) history.replaceState(history.state, "", `?${data}${location.hash}`);
}
