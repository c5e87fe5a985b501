// What this browser keeps for the person who is signed in. Each tab also has a copy, which no other can overwrite.

const keyOf = (name) => `${document.body.dataset.person}/${name}`;

export function kept(name) {
  const value = sessionStorage.getItem(keyOf(name)) ?? localStorage.getItem(keyOf(name));
  if (value) sessionStorage.setItem(keyOf(name), value);
  return JSON.parse(value);
}

export function keep(name, value) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(keyOf(name), JSON.stringify(value));
}

export function forget(name) {
  if (sessionStorage.getItem(keyOf(name)) === localStorage.getItem(keyOf(name))) localStorage.removeItem(keyOf(name));
  sessionStorage.removeItem(keyOf(name));
}
