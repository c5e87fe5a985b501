// Shows pushes, opens their posts, answers from their buttons, and closes those that have been read.

const ICON = new URL("icon-192.png", location).href;
const MOST_CHECKED = 50;

const windows = () => clients.matchAll({ type: "window", includeUncontrolled: true });

// Every push must show something, or Safari takes the permission away.
async function show({ title, body, tag, navigate, actions = [], data }) {
  // Some of a question's options would be worse than none.
  const buttons = actions.length <= Notification.maxActions ? actions.map(({ action, title }) => ({ action, title })) : [];
  await registration.showNotification(title, { body, tag, icon: ICON, actions: buttons, data: { ...data, navigate } });
  for (const page of await windows()) page.postMessage("pushed");
}

// A tab that is being typed in is left alone.
async function openPost(address) {
  const same = (await windows()).find((page) => page.url === address);
  return same ? same.focus() : clients.openWindow(address);
}

// It is an entry of the app's outbox. If the server does not answer, the next page that opens takes it from the cache.
async function answer({ title, body: asked, tag, data }, index) {
  const [{ thread_id: thread, post_id: post, key }, choice] = [data, data.labels[index]];
  const body = { answers: [{ post_id: post, key, choices: [choice] }], keep_draft: true, keep_unseen: true };
  const [id, path] = [`push/${data.activity_id}/${index}`, `/api/threads/${thread}/posts`];
  const entry = { id, kind: "decision", at: Date.now(), thread, path, body, named: `“${choice}” to “${asked}”`, questions: [{ post, key, choice }] };
  const [unsent, place] = [await caches.open("unsent"), `/unsent/${id}`];
  await unsent.put(place, new Response(JSON.stringify(entry)));
  let problem = "Not sent yet, since Threadbox did not answer. Open the app, which goes on trying.";
  try {
    const response = await fetch(path, { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify({ ...body, request_id: id }) });
    const { error } = await response.json();
    if (response.status < 500 && ![401, 429].includes(response.status)) {
      await unsent.delete(place);
      if (response.ok) return;
      problem = `Not sent. ${error.message}`;
    }
  } catch {}
  await registration.showNotification(title, { body: problem, tag, icon: ICON, data: { navigate: data.navigate } });
  for (const page of await windows()) page.postMessage("pushed");
}

async function closeRead() {
  const alerts = (await registration.getNotifications()).filter((alert) => alert.data?.activity_id).slice(0, MOST_CHECKED);
  if (!alerts.length) return;
  const response = await fetch(`/api/signals?activity_ids=${alerts.map((alert) => alert.data.activity_id)}`);
  if (!response.ok) return;
  const { activity_ids: standing } = await response.json();
  for (const alert of alerts) if (!standing.includes(alert.data.activity_id)) alert.close();
}

addEventListener("push", (event) => event.waitUntil(show(event.notification ?? event.data.json().notification)));
addEventListener("message", (event) => event.waitUntil(closeRead()));
addEventListener("notificationclick", (event) => {
  const { notification, action } = event;
  notification.close();
  event.waitUntil(action ? answer(notification, Number(action)) : openPost(notification.data.navigate));
});
