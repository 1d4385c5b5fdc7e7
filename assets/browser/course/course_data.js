// Loads the files of xgb_course/player/course.py. Each is a script that hands over gzipped JSON.

const arrivedData = (window.arrivedCourseData ??= new Map());
window.receiveCourseData = (path, payload) => arrivedData.set(path, payload);

class CourseData {
  files = new Map();

  constructor(root, language) {
    Object.assign(this, { root, language });
  }

  // A file that failed is asked for again the next time.
  load(name) {
    if (!this.files.has(name)) {
      const loading = this.fetched(`${this.language}/${name}.js`);
      this.files.set(name, loading);
      loading.catch(() => this.files.delete(name));
    }
    return this.files.get(name);
  }

  async fetched(path) {
    const script = Object.assign(document.createElement("script"), { src: this.root + path });
    await new Promise((onload, onerror) => document.head.append(Object.assign(script, { onload, onerror }))).finally(() => script.remove());
    const bytes = Uint8Array.from(atob(arrivedData.get(path)), (letter) => letter.charCodeAt(0));
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  }
}
