// Shows the server's notifications, and opens a game when one is tapped. It caches nothing.

/** @typedef {{room: string, player: string, title: string, body: string}} Notice */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));

worker.addEventListener("install", () => worker.skipWaiting());

worker.addEventListener("push", (event) => {
  if (event.data) event.waitUntil(show(event.data.json()));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openGame(event.notification.data));
});

/** One for each game and player: a newer one takes the older one's place, and sounds again. */
function show(/** @type {Notice} */ { room, player, title, body }) {
  const options = { body, tag: `${room} ${player}`, renotify: true, icon: "icon-192.png" };
  return worker.registration.showNotification(title, { ...options, data: { room, player } });
}

/** A page that is open is told, so that it decides what becomes of a game that it is showing. */
async function openGame(/** @type {Pick<Notice, "room" | "player">} */ { room, player }) {
  const pages = await worker.clients.matchAll({ type: "window", includeUncontrolled: true });
  const page = pages.find(({ url }) => url.startsWith(worker.registration.scope));
  if (!page) return worker.clients.openWindow(`./?${new URLSearchParams({ player })}#${room}`);
  page.postMessage({ room, player });
  return page.focus();
}
