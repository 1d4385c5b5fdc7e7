// Keeps the address bar equal to the current link.
export default ({ data }) => writeAddress(data.query);
