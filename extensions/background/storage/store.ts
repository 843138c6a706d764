// Durable storage. It is IndexedDB because content scripts can read `storage.local` in Firefox, and cannot read this.
import { type Kept, keptUnlessFailed } from "../../shared/kept.ts";

function completion<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

const database: Kept<IDBDatabase> = keptUnlessFailed(async () => {
  const opening = indexedDB.open("omw", 1);
  opening.onupgradeneeded = () => opening.result.createObjectStore("values");
  const opened = await completion(opening);
  // The browser closes it after an error of the disk's, or when its data is cleared.
  opened.onclose = () => database.forget();
  return opened;
});

async function values(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  return (await database()).transaction("values", mode).objectStore("values");
}

export async function load<T>(key: string): Promise<T | undefined> {
  return completion<T | undefined>((await values("readonly")).get(key));
}

export async function loadRange<T>(range: IDBKeyRange): Promise<T[]> {
  return completion<T[]>((await values("readonly")).getAll(range));
}

export function save(key: string, value: unknown): Promise<void> {
  return write((store) => (value === undefined ? store.delete(key) : store.put(value, key)));
}

/** Makes several changes as one. */
export async function write(change: (store: IDBObjectStore) => void): Promise<void> {
  const store = await values("readwrite");
  change(store);
  // A request succeeds before it is on disk, and also when the disk turns out to be full.
  const { transaction } = store;
  await new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = () => reject(transaction.error);
  });
}
