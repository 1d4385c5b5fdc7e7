// A place in the course, { lesson, step, moves, answer }, and the fields of a link that hold it.

function placeIn(search) {
  const fields = new URLSearchParams(search);
  const count = (name) => Math.max(0, parseInt(fields.get(name)) || 0);
  const moves = (fields.get("moves") ?? "").split(",").map((move) => move.split(":")).filter((pair) => pair.length === 2);
  return { lesson: fields.get("lesson"), step: count("step"), picture: count("picture"), moves: Object.fromEntries(moves), answer: fields.get("answer") === "1" };
}

// `more` holds other fields, such as the language. With moves the step is always named, unlike in links of version 0.1.
function queryOf({ lesson, step, moves = {}, answer, ...more }) {
  const moved = Object.entries(moves).map((pair) => pair.join(":")).join(",");
  const fields = Object.entries({ lesson, step: (step > 1 || moved) && step, moves: moved, answer, ...more });
  const written = fields.filter(([, value]) => value).map(([name, value]) => [name, value === true ? 1 : value]);
  return String(new URLSearchParams(written)).replaceAll("%3A", ":").replaceAll("%2C", ",");
}
