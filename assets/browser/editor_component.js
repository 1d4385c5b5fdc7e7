// The table of Edit cells. One text box moves from cell to cell within the key press that moves it, so however
// slow the browser is, the next key finds it there. The browser owns the cells, and sends all of them each time.

class Editor {
  constructor(parent, { names, rows, serial, most }) {
    Object.assign(this, { serial, most, width: names.length, rows: structuredClone(rows) });
    this.root = parent.appendChild(Object.assign(document.createElement("div"), { className: "bl-editor" }));
    const table = this.root.appendChild(document.createElement("table"));
    this.head = table.createTHead().insertRow();
    this.head.innerHTML = "<th></th>".repeat(this.width + 2);
    this.body = table.createTBody();
    for (const row of [...rows, []]) this.addLine(row);
    this.body.rows[0].cells[1].tabIndex = 0; // the way in for a keyboard
    this.input = Object.assign(document.createElement("input"), { autocomplete: "off", spellcheck: false });
    this.input.onblur = () => this.commit();
    this.input.onkeydown = (event) => this.press(event);
    this.input.onpaste = (event) => this.paste(event);
    this.body.addEventListener("focusin", ({ target }) => target.matches("td") && this.open(...this.placeOf(target)));
    this.body.onclick = ({ target }) => {
      if (target.matches("td")) this.open(...this.placeOf(target));
      else if (target.matches("button")) this.removeRow(target.closest("tr").sectionRowIndex);
    };
  }

  placeOf(cell) {
    return [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  }

  addLine(row = []) {
    const line = this.body.appendChild(document.createElement("tr"));
    line.innerHTML = `<th></th>${"<td></td>".repeat(this.width)}<th><button tabindex="-1">×</button></th>`;
    row.forEach((text, column) => (line.cells[column + 1].textContent = text));
  }

  label({ names, remove } = this.words) {
    this.words = { names, remove };
    names.forEach((name, column) => (this.head.cells[column + 1].textContent = name));
    [...this.body.rows].forEach((line, row) => {
      line.firstChild.textContent = row < this.rows.length ? row + 1 : "+";
      line.lastChild.firstChild.title = remove;
    });
  }

  open(row, column) {
    this.commit();
    this.at = [Math.max(0, Math.min(row, this.rows.length)), column];
    const cell = this.body.rows[this.at[0]].cells[column + 1];
    Object.assign(this.input, { value: cell.textContent, ariaLabel: `${this.words.names[column]} ${this.at[0] + 1}` });
    cell.append(this.input);
    this.input.focus();
    this.input.select();
  }

  // `block` is what goes into the open cell and, when it was pasted, into those below it and to its right.
  commit(block = [[this.input.value]]) {
    if (!this.at) return;
    const [[top, left], before] = [this.at, JSON.stringify(this.rows)];
    this.at = null;
    this.input.remove();
    block.slice(0, this.most - top).forEach((texts, down) => {
      if (top + down >= this.rows.length && !texts.join("").trim()) return;
      while (top + down >= this.rows.length) {
        this.rows.push(Array(this.width).fill(""));
        this.addLine();
      }
      texts.slice(0, this.width - left).forEach((text, across) => {
        this.body.rows[top + down].cells[left + across + 1].textContent = this.rows[top + down][left + across] = text;
      });
    });
    if (JSON.stringify(this.rows) !== before) this.changed();
  }

  removeRow(row) {
    this.commit();
    this.rows.splice(row, 1);
    this.body.deleteRow(row);
    this.body.rows[0].cells[1].tabIndex = 0;
    this.changed();
  }

  changed() {
    this.label();
    this.send("cells", { serial: this.serial, rows: this.rows });
  }

  press(event) {
    if (event.isComposing) return; // Enter then chooses a Chinese word
    const [[row, column], by] = [this.at, event.shiftKey ? -1 : 1];
    const next = Math.max(0, row * this.width + column + by);
    const leaves = next === (this.rows.length + 1) * this.width && !this.input.value; // Tab must not trap the keyboard
    if (event.key === "Escape") this.commit([]);
    else if (event.key === "Enter") this.open(row + by, column);
    else if (event.key === "ArrowDown" || event.key === "ArrowUp") this.open(row + (event.key === "ArrowUp" ? -1 : 1), column);
    else if (event.key === "Tab" && !leaves) this.open(Math.floor(next / this.width), next % this.width);
    else return;
    event.preventDefault();
  }

  paste(event) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n]/.test(text)) return;
    event.preventDefault();
    this.commit(text.replace(/\r?\n$/, "").split(/\r?\n/).map((line) => line.split("\t")));
  }
}

export default function ({ data, parentElement, setStateValue }) {
  if (parentElement.editor?.serial !== data.serial) {
    parentElement.editor?.root.remove();
    parentElement.editor = new Editor(parentElement, data);
  }
  parentElement.editor.send = setStateValue;
  parentElement.editor.label(data);
}
