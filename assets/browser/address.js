// The one writer of the address bar. Replacing, not pushing, leaves the history alone.

const ADDRESS_MILLISECONDS = 350; // between writes, since WebKit throws after 100 in a short time

// Of the queries that come during a pause, the last is written. Each component has its own copy of this
// script, so they share the pause through the window.
function writeAddress(query) {
  const address = (window.boostlabAddress ??= {});
  Object.assign(address, { search: `?${query}`, path: location.pathname });
  const write = () => {
    address.pause = null;
    if (location.pathname !== address.path || location.search === address.search) return;
    history.replaceState(history.state, "", address.search + location.hash);
    address.pause = setTimeout(write, ADDRESS_MILLISECONDS);
  };
  if (!address.pause) write();
}
