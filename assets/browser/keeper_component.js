// Keeps the visitor's work in this browser. xgb_app/shell/keeper.py is the other end.
// Records are small, and live in localStorage: one for each recent tab, and a common one for new tabs.
// The large parts that they name live in IndexedDB.

const COMMON = "boostlab.work";
const COURSE = "boostlab.course"; // the progress in the lessons, which course/progress.js keeps
const TAB = "boostlab.tab"; // in sessionStorage, the key of this tab's record
const KEPT_TABS = 8;
const YEAR = 365 * 24 * 3600;
const WHERE = /^(run$|place\.)/; // these fields make sense only together

function recordAt(key) {
  try {
    const record = JSON.parse(localStorage.getItem(key));
    return record.fields || record.version ? { fields: {}, ...record } : null;
  } catch {
    return null;
  }
}

const partsOf = (fields) => Object.values(fields ?? {}).flatMap((entry) => entry?.parts ?? []).filter((name) => typeof name === "string");
const only = (fields, test) => Object.fromEntries(Object.entries(fields ?? {}).filter(([path]) => test(path)));
const tabKeys = () => Object.keys(localStorage).filter((key) => key.startsWith(`${TAB}.`));

function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });
}

// `use` gets the store, and gives a list of requests. Their results come once all are safely done.
async function withParts(mode, use) {
  const opening = indexedDB.open("boostlab");
  opening.onupgradeneeded = () => opening.result.createObjectStore("parts");
  const database = await resultOf(opening);
  try {
    const transaction = database.transaction("parts", mode);
    const requests = use(transaction.objectStore("parts"));
    await resultOf(transaction);
    return requests.map((request) => request.result);
  } finally {
    database.close();
  }
}

class Keeper {
  queue = Promise.resolve();
  tabs = new BroadcastChannel("boostlab");
  written = {}; // the fields as this tab last had them

  constructor() {
    this.tabs.onmessage = () => this.startAfresh();
  }

  receive(component) {
    const { data } = component;
    if (data.time === this.data?.time) return;
    Object.assign(this, { component, data });
    if (data.forget) this.inTurn(() => this.forget());
    else if (data.restore) this.inTurn(() => this.restore());
    else this.keep(data.fields, data.parts);
  }

  inTurn(task) {
    this.queue = this.queue.then(() => this.leaving || task()).catch(() => {
      if (!this.failed) this.component.setTriggerValue("failed", (this.failed = true));
    });
  }

  // The server waits for this, so it gets an answer whatever fails.
  async restore() {
    const work = { address: location.search.slice(1), record: null, parts: {} };
    try {
      const key = [this.key, sessionStorage.getItem(TAB), COMMON].find((key) => key && localStorage.getItem(key) !== null);
      work.record = key ? localStorage.getItem(key).slice(0, 1e6) : null;
      this.written = recordAt(key)?.fields ?? {};
      const names = [...new Set(partsOf(this.written))];
      const texts = names.length ? await withParts("readonly", (store) => names.map((name) => store.get(name))) : [];
      let room = this.data.most;
      for (const [i, text] of texts.entries()) if (typeof text === "string" && (room -= text.length) >= 0) work.parts[names[i]] = text;
    } catch {
      // The server says what is missing, and the next write reports a storage that does not work.
    }
    this.wanted = null;
    this.component.setTriggerValue("work", work);
  }

  keepPlace(fields) {
    if (this.wanted) this.keep({ ...only(this.wanted, (path) => !path.startsWith("place.")), ...fields }, {}, true);
  }

  // A record is written only once all its parts are stored, so that a reload never finds half of one.
  keep(fields, parts, isStep = false) {
    this.wanted = fields;
    this.inTurn(async () => {
      if (this.key && JSON.stringify(fields) === JSON.stringify(this.written) && !Object.keys(parts).length) return;
      const names = partsOf(fields);
      const sameParts = this.key && String(names) === String(partsOf(this.written));
      if (names.length && !(sameParts && isStep)) {
        const put = (store) => Object.entries(parts).map(([name, text]) => store.put(text, name));
        const stored = (await withParts("readwrite", (store) => [...put(store), store.getAllKeys()])).at(-1);
        const lacking = names.filter((name) => !stored.includes(name));
        if (lacking.length) return !isStep && !this.failed && this.component.setTriggerValue("wanted", lacking);
      }
      this.write(fields);
      if (!sameParts) await this.tidy();
    });
  }

  // The common record gets only what this tab has changed, so that it keeps what other tabs did.
  write(fields) {
    const { cookie, format, version } = this.data;
    const save = (key, fields) => localStorage.setItem(key, JSON.stringify({ format, version, time: Date.now(), fields }));
    if (!this.key) {
      // A duplicated tab inherits its sessionStorage, and must not inherit the key.
      const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
      this.key = (reloaded && sessionStorage.getItem(TAB)) || `${TAB}.${Math.random().toString(36).slice(2)}`;
      sessionStorage.setItem(TAB, this.key);
      document.cookie = `${cookie}=1; path=/; max-age=${YEAR}; samesite=lax`;
    }
    save(this.key, fields);
    const changed = (path) => WHERE.test(path) || JSON.stringify(fields[path]) !== JSON.stringify(this.written[path]);
    const common = recordAt(COMMON);
    if (common?.format !== format) save(COMMON, fields);
    else if (!(common.version > version)) save(COMMON, { ...only(common.fields, (path) => !changed(path)), ...only(fields, changed) });
    this.written = fields;
  }

  // Drop the oldest tabs' records, and the parts that no record names. A later version's parts are its own affair.
  async tidy() {
    const latest = tabKeys().sort((a, b) => (recordAt(b)?.time ?? 0) - (recordAt(a)?.time ?? 0));
    for (const key of latest.splice(KEPT_TABS)) localStorage.removeItem(key);
    if (recordAt(COMMON)?.version > this.data.version) return;
    const [stored] = await withParts("readonly", (store) => [store.getAllKeys()]);
    const named = [COMMON, ...tabKeys()].flatMap((key) => partsOf(recordAt(key)?.fields));
    const unused = stored.filter((name) => !named.includes(name));
    if (unused.length) await withParts("readwrite", (store) => unused.map((name) => store.delete(name)));
  }

  async forget() {
    this.tabs.postMessage("forget");
    for (const key of [COMMON, COURSE, ...tabKeys()]) localStorage.removeItem(key);
    document.cookie = `${this.data.cookie}=; path=/; max-age=0`;
    await resultOf(indexedDB.deleteDatabase("boostlab")).finally(() => this.startAfresh(`?lang=${this.data.language}`));
  }

  startAfresh(search = "") {
    this.leaving = true;
    location.replace(location.pathname + search);
  }
}

export default (component) => (window.boostlabKeeper ??= new Keeper()).receive(component);
