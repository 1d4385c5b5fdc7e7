// Keeps the address bar equal to the current link. The stage, which also writes it, is told.
export default function ({ data }) {
  writeAddress(data.query);
  dispatchEvent(new CustomEvent("boostlab-address", { detail: data.query }));
}
