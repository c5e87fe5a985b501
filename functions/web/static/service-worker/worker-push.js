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

async function answer({ title, tag, data }, index) {
  const answers = [{ post_id: data.post_id, key: data.key, choices: [data.labels[index]] }];
  const body = JSON.stringify({ answers, keep_draft: true, keep_unseen: true, request_id: `push/${data.activity_id}/${index}` });
  let problem = "Threadbox did not answer. Open the question to check.";
  try {
    const response = await fetch(`/api/threads/${data.thread_id}/posts`, { method: "POST", headers: { "content-type": "application/json" }, body });
    if (response.ok) return;
    problem = `Not sent. ${(await response.json()).error.message}`;
  } catch {}
  await registration.showNotification(title, { body: problem, tag, icon: ICON, data: { navigate: data.navigate } });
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
