// A number as the target language writes it. This mirrors kerasnmt/text/numbers.py.
import { matchAll, matchAt, matches, narrow } from "./rules.js";

const SPACES = " \u00a0\u2009\u202f";
const ONE = 1000n; // values are in thousandths, so that they are exact

/** Rewrites the spans of one line that are numbers. Any other span stays as it is. */
export class Numbers {
  #line;
  #rules;
  #identifiers;

  constructor(line, rules) {
    [this.#line, this.#rules] = [line, rules];
  }

  rewritten(start, end) {
    const rules = this.#rules;
    let text = this.#line.slice(start, end);
    if (matchAll(rules.own_patterns, text)) return text;
    const dated = matchAll(rules.date, text);
    if (dated) return date(dated[1], dated[2], dated[3], rules);
    const found = matchAll(rules.amount, narrow(text));
    if (found) return amount(found[1], found[2], found[3], rules);
    if (!matchAt(rules.numeric, text)) return text;
    if (!rules.target_myriads) text = narrow(text);
    if (!rules.separators || this.#isIdentifier(start, end)) return text;
    let [rewritten, done] = ["", 0];
    for (const number of matches(rules.number, text)) {
      rewritten += text.slice(done, number.index) + separated(number[0], rules);
      done = number.end;
    }
    return rewritten + text.slice(done);
  }

  #isIdentifier(start, end) {
    this.#identifiers ??= new Map(
      matches(this.#rules.identifier, this.#line).map((one) => [one.index, one.end]),
    );
    return this.#identifiers.get(start) === end;
  }
}

/** Of "3 million", 300万 or 三百五十, in thousandths. */
function thousandths(quantity, rules) {
  let [total, section, number, unit, largest] = [0n, 0n, 0n, 0n, 0n];
  const pieces = matches(rules.quantity_piece, quantity).map(([piece]) => piece);
  for (const piece of pieces) {
    if (/^[0-9]/.test(piece)) {
      const [whole, fraction = ""] = piece.replaceAll(",", "").split(".");
      number = BigInt(whole + fraction.padEnd(3, "0"));
    } else if (Object.hasOwn(rules.numerals, piece)) {
      const worth = BigInt(rules.numerals[piece]);
      if (worth < 10n) {
        [number, unit] = [10n * number + worth * ONE, worth ? unit : 0n];
      } else if (worth < 10000n && piece !== "thousand") {
        section += (number || ONE) * worth;
        [number, unit] = [0n, worth];
      } else {
        section += number;
        total = worth > largest ? (total + section) * worth : total + section * worth;
        [section, number, unit, largest] = [0n, 0n, worth, worth > largest ? worth : largest];
      }
    }
  }
  return total + section + (unit && pieces.at(-1).length === 1 ? (number * unit) / 10n : number);
}

export const value = (quantity, rules) => Number(thousandths(quantity, rules) / ONE);

function separated(number, rules) {
  const [decimal, group] = rules.separators;
  const role = (char) => (char === decimal ? "d" : (group + SPACES).includes(char) ? "g" : char);
  const form = [...number].map(role).join("");
  if (!matchAt(rules.well_formed, form)) return number;
  return form.replace(/[dg]/g, (role) => rules.target_separators[role === "d" ? 0 : 1]);
}

function date(year, month, day, rules) {
  const [y, m, d] = [year, month, day].map((part) => (part ? value(part, rules) : 0));
  const form = rules.dates[(day ? 1 : 0) + (year ? 2 : 0)];
  return form.replace(/[yMd]/g, (field) => ({ y, M: rules.months[m - 1], d })[field]);
}

function amount(currency, first, quantity, rules) {
  let text = laidOut(quantity, rules);
  if (first) {
    // "3 to 5 million" begins at 3 million, but "500 to 1 million" at 500.
    const [lead] = matchAt(rules.quantity_piece, quantity);
    const sharesUnit = thousandths(first, rules) < thousandths(lead, rules);
    const low = thousandths(sharesUnit ? first + quantity.slice(lead.length) : first, rules);
    text = `${spelled(low, rules)}–${text}`;
  }
  return /[多余餘]/.test(quantity)
    ? rules.more.replace("#", () => currency + text)
    : currency + text;
}

function laidOut(quantity, rules) {
  const [pattern, form] = rules.layouts.find(([one]) => matchAll(one, quantity));
  const [, a, b] = matchAll(pattern, quantity);
  return form.replace(/[ab]/g, (part) => spelled(thousandths({ a, b }[part], rules), rules));
}

function spelled(number, rules) {
  const fits = ([power]) => {
    const scale = 10n ** BigInt(power);
    return number >= scale * ONE && number % (scale * 10n) === 0n;
  };
  const [power, word] = rules.scales.find(fits) ?? [0, ""];
  const scaled = number / 10n ** BigInt(power);
  const [decimal, group] = rules.target_separators;
  const isGrouped = !rules.target_myriads && scaled >= 10000n * ONE;
  const whole = String(scaled / ONE).replace(/\B(?=(\d{3})+$)/g, isGrouped ? group : "");
  const fraction = String(ONE + (scaled % ONE)).replace(/^1|0+$/g, "");
  return whole + (fraction && decimal + fraction) + word;
}
