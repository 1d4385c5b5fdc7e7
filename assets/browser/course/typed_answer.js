// Marks a typed number against a key that Python has worked out. It reads and compares numbers as
// xgb_course/typed.py and marking.py do, with their `rules`, and a test holds the two together.

const FIT = { exact: 0, rounded: 1, near: 2, rough: 3, none: 4 };

function plainText(text, rules) {
  const spaced = text.replace(/[⁰¹²³⁴-⁾₀-₎]/g, "^").replace(/[¼-¾⅐-⅟↉]/g, " $&");
  return [...spaced.normalize("NFKC")].map((sign) => rules.lookalikes[sign] ?? sign).join("").trim().replace(/\s+/g, " ");
}

// What the text may mean: nothing if it is no number, and two things if it is like 1,234.
function readingsOf(typed, rules) {
  if (typed.length > rules.longest) return [];
  const text = plainText(typed, rules).replace(/^.*[=≈]/, "").trim().replace(/^\((.*)\)$/, "$1").replace(/^([+-]) +/, "$1");
  const marks = text.includes(",") ? [".", ","] : ["."];
  return marks.map((mark) => readingOf(text, mark, rules)).filter((reading) => Number.isFinite(reading?.value));
}

// `unit` is that of the last digit, and 0 for a fraction, which is meant exactly.
function readingOf(text, mark, rules) {
  const number = rules.numbers[mark];
  const decimal = (digits) => digits.replace(new RegExp(`[${rules.thousands[mark]} ']`, "g"), "").replace(mark, ".");
  const whole = (pattern) => text.match(new RegExp(`^${pattern}$`));
  const exactly = (sign, size) => ({ value: sign === "-" ? -size : size, unit: 0, digits: 0 });
  if (/[eE][+-]?[0-9]{4}/.test(text)) return null;
  const mixed = whole("([+-]?)([0-9]+) ([0-9]+) ?/ ?([1-9][0-9]*)");
  if (mixed) return exactly(mixed[1], +mixed[2] + mixed[3] / mixed[4]);
  const ratio = whole(`(-?)\\(?(${number})\\)? ?/ ?\\(?(${number})\\)?`);
  if (ratio) return exactly(ratio[1], decimal(ratio[2]) / decimal(ratio[3]));
  const single = whole(`(${number}) ?(%?)`);
  if (!single) return null;
  const [mantissa, power = 0] = decimal(single[1]).split(/e/i);
  const exponent = power - (single[2] ? 2 : 0);
  const decimals = mantissa.split(".")[1]?.length ?? 0;
  const digits = mantissa.replace(/\D/g, "").replace(/^0+/, "").length;
  return { value: +`${mantissa}e${exponent}`, unit: +`1e${exponent - decimals}`, digits };
}

function fitOf({ value: typed, unit, digits }, value, allowance, rules) {
  const [miss, size] = [Math.abs(typed - value), Math.abs(value)];
  if (miss <= rules.noise * size || (typed === 0 && miss < rules.noise)) return FIT.exact;
  const roundsToIt = miss <= unit / 2 + rules.noise * size;
  if (roundsToIt && (digits >= 2 || miss <= 0.02 * size)) return FIT.rounded;
  const cutShort = digits >= 2 && unit < 1 && miss < unit && Math.abs(typed) < size;
  if (cutShort || miss <= Math.min(rules.carried * size, allowance ?? Infinity)) return FIT.near;
  return roundsToIt && digits ? FIT.rough : FIT.none;
}

// The verdict is "right", "wrong", "rough" or "unreadable". The closest match wins, and the right value wins a draw.
function markNumber(text, { right, slips, allowance }, rules) {
  const readings = readingsOf(text, rules);
  if (!readings.length) return { verdict: "unreadable" };
  const values = [right, ...slips.map((slip) => slip.value)];
  const fits = values.map((value) => Math.min(...readings.map((reading) => fitOf(reading, value, allowance, rules))));
  const best = fits.indexOf(Math.min(...fits));
  if (fits[best] >= FIT.rough) return { verdict: fits[0] === FIT.rough ? "rough" : "wrong" };
  return best ? { verdict: "wrong", why: slips[best - 1].why } : { verdict: "right" };
}
