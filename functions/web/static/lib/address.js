// The page's address: which list it shows, with which filters, and which thread is open.

export const tab = document.body.dataset.tab;
export const parameters = () => Object.fromEntries(new URLSearchParams(location.search));

export function withQuery(path, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value)));
  return query ? `${path}?${query}` : path;
}

let filters = parameters();

export function change(values) {
  filters = { ...parameters(), ...values };
  history.replaceState(history.state, "", withQuery(location.pathname, filters));
}

// Back and Forward move between threads. The list keeps its filters, so the address must too.
export const keepFilters = () => history.replaceState(history.state, "", withQuery(location.pathname, { ...filters, in: parameters().in }));

export const ofList = () => withQuery(tab === "inbox" ? "/app" : `/app/${tab}`, { ...parameters(), in: "" });
export const beside = (path) => withQuery(path, { ...parameters(), in: tab });

// A post's id is its thread's, a dot and its number.
export function placeOf(path) {
  const [, postId, threadId] = path.match(/^\/app\/(?:threads|post)\/(([^./]+)[^/]*)$/) ?? [];
  return threadId && { threadId, around: postId === threadId ? undefined : postId };
}
