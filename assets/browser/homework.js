// A worksheet that is filled in on screen. It keeps what is typed and saves the answer file. It marks nothing.

const byId = (id) => document.getElementById(id);
const { file, texts } = JSON.parse(byId("boostlab-sheet").textContent);
const boxes = [...document.querySelectorAll("main [name]")];
const fields = [...document.querySelectorAll(".who input"), ...boxes];
const say = (name, values = {}) => texts[name].replace(/\{(\w+)\}/g, (_, key) => values[key]);
const filled = () => boxes.filter((box) => box.value.trim());

// Each field has its own entry, so that a second tab of the same sheet wipes nothing.
const entryOf = (field) => `boostlab homework ${file.seal} ${field.name || field.id}`;

function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    Object.assign(byId("warning"), { hidden: false, textContent: say("not_kept") });
  }
}

function keep(field, value = field.value) {
  if (field.value !== value) field.value = value;
  withStorage((storage) => (value ? storage.setItem(entryOf(field), value) : storage.removeItem(entryOf(field))));
  byId("status").textContent = "";
  showProgress();
}

function restore() {
  withStorage((storage) => fields.forEach((field) => (field.value = storage.getItem(entryOf(field)) ?? "")));
  showProgress();
}

function showProgress() {
  byId("progress").textContent = say("progress", { filled: filled().length, all: boxes.length });
}

// CRC-32 of the values, as xgb_course/homework/answer_file.py checks it.
function checksum({ seal, name, id, saved, answers }) {
  const lines = [seal, name, id, saved, ...Object.keys(answers).sort().map((key) => `${key}=${answers[key]}`)];
  let crc = ~0;
  for (const byte of new TextEncoder().encode(lines.join("\n").normalize("NFC"))) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return (~crc >>> 0).toString(16).padStart(8, "0");
}

function save() {
  const [name, id] = ["name", "id"].map((key) => byId(key)?.value.trim() ?? file.sheet[key]);
  if (!name && !id) {
    alert(say("need_name"));
    return byId("name").focus();
  }
  const answers = Object.fromEntries(filled().map((box) => [box.name, box.value.trim()]));
  const record = { ...file, name, id, saved: new Date().toISOString(), answers };
  const content = new Blob([JSON.stringify({ ...record, checksum: checksum(record) })], { type: "application/json" });
  const download = `${`${name} ${id} answers`.trim().replace(/[\s"*/:<>?\\|.,]+/g, "-")}.json`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download }).click();
  const empty = boxes.length - filled().length;
  byId("status").textContent = say(empty ? "saved_with_gaps" : "saved", { file: download, empty });
  byId("status").scrollIntoView({ block: "nearest" });
  document.body.classList.add("show-empty");
}

async function openAnswers({ target }) {
  const record = await target.files[0].text().then(JSON.parse).catch(() => null);
  target.value = "";
  const isOurs = record?.seal === file.seal && record.answers;
  if (isOurs && filled().length && !confirm(say("replace"))) return;
  if (isOurs) fields.forEach((field) => keep(field, (field.name ? record.answers[field.name] : record[field.id]) ?? ""));
  byId("status").textContent = say(isOurs ? "opened" : "not_this_sheet");
}

function clear() {
  if (confirm(say("clear_all"))) fields.forEach((field) => keep(field, ""));
}

function moveOn(from) {
  const next = fields[fields.indexOf(from) + 1] ?? byId("save");
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}

// A phone's number pad may have no minus, no slash and no Enter, so the footer has them, and rides on the pad.
const keys = {
  minus: (box) => keep(box, /^[-−]/.test(box.value) ? box.value.slice(1) : `-${box.value}`),
  over: (box) => keep(box, `${box.value}/`),
  next: moveOn,
};
for (const [id, press] of Object.entries(keys)) {
  byId(id).onmousedown = (event) => event.preventDefault(); // the box keeps the focus
  byId(id).onclick = () => document.activeElement.matches(id === "next" ? "[name]" : "input[name]") && press(document.activeElement);
}
visualViewport.onresize = visualViewport.onscroll = () => {
  const covered = innerHeight - visualViewport.height - visualViewport.offsetTop;
  document.querySelector("footer").style.bottom = `${Math.max(0, covered)}px`;
};

for (const field of fields) {
  field.oninput = () => keep(field);
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    moveOn(field);
  };
}
byId("save").onclick = save;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = openAnswers;
byId("clear").onclick = clear;
onstorage = restore;
byId("warning").hidden = true;
restore();
