// Streamlit's Copy buttons call navigator.clipboard, which a plain-http address other than localhost lacks.
// The older command works there. It needs a selection, but no focus, which an open dialog would take back.
navigator.clipboard ??= {
  async writeText(text) {
    const holder = document.body.appendChild(document.createElement("pre"));
    holder.style.cssText = "position: fixed; opacity: 0; -webkit-user-select: text; user-select: text";
    holder.textContent = text;
    getSelection().selectAllChildren(holder);
    const copied = document.execCommand("copy");
    holder.remove();
    if (!copied) throw new Error("The browser refused to copy");
  },
};
