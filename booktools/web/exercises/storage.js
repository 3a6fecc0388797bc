// Stores answers in localStorage, one record per exercise, so that tabs that edit different
// exercises cannot overwrite each other's answers.
// A record is { format: 1, code, passedCode }. An exercise is passed while code === passedCode.

const FORMAT_VERSION = 1;
// Copies of the book on one origin share localStorage, so each key holds the site's path. This
// script is served from _static/book/.
const SITE_PREFIX = `nearest-neighbours@${new URL("../../", import.meta.url).pathname}`;
const UNSCOPED_PREFIX = "nearest-neighbours/";
export const getStorageKey = (set, exercise) => `${SITE_PREFIX}#${set}/${exercise}`;

// Records that localStorage rejected are kept in memory until the page closes.
const unsavedRecords = new Map();
export const hasUnsavedWork = () => unsavedRecords.size > 0;

// The first release stored answers without the site's path. Each site copies them once. The
// originals stay, because another copy of the book on this origin may still use them.
function migrateUnscopedRecords() {
  if (localStorage.getItem(SITE_PREFIX) !== null) return;
  for (const oldKey of Object.keys(localStorage).filter((key) => key.startsWith(UNSCOPED_PREFIX))) {
    const [set, exercise] = oldKey.slice(UNSCOPED_PREFIX.length).split("/");
    if (localStorage.getItem(getStorageKey(set, exercise)) === null) {
      updateRecord(set, exercise, parseRecord(oldKey));
    }
  }
  if (!hasUnsavedWork()) localStorage.setItem(SITE_PREFIX, "migrated");
}

function parseRecord(key) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? {};
  } catch {
    return {};
  }
}

export function isStorageAvailable() {
  try {
    localStorage.setItem("nearest-neighbours", "");
    localStorage.removeItem("nearest-neighbours");
    return true;
  } catch {
    return false;
  }
}

export function loadRecord(set, exercise) {
  const key = getStorageKey(set, exercise);
  return unsavedRecords.get(key) ?? parseRecord(key);
}

export function updateRecord(set, exercise, changes) {
  const key = getStorageKey(set, exercise);
  const record = { ...loadRecord(set, exercise), ...changes, format: FORMAT_VERSION };
  try {
    localStorage.setItem(key, JSON.stringify(record));
    unsavedRecords.delete(key);
  } catch {
    unsavedRecords.set(key, record);
  }
}

export function isPassed(set, exercise) {
  const { code, passedCode } = loadRecord(set, exercise);
  return passedCode !== undefined && passedCode === code;
}

try {
  migrateUnscopedRecords();
} catch {
  // localStorage is unavailable or full. The page shows a notice, and the next visit tries again.
}
