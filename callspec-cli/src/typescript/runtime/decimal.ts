// Numbers that come as text, compared exactly: "0.99999999999999999999" is less than 1.

/** The number `sign * digits * 10 ** exponent`, with no zero at either end of its digits. */
interface ExactNumber {
  sign: number;
  digits: string;
  exponent: number;
}

function readExact(text: string): ExactNumber | undefined {
  const match = /^([+-]?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text);
  if (match === null) return undefined;
  const [, sign, whole = "", fraction = "", power = "0"] = match;
  const padded = (whole + fraction).replace(/^0+/, "");
  const digits = /^\d*[1-9]/.exec(padded)?.[0] ?? "";
  const exponent = Number(power) - fraction.length + padded.length - digits.length;
  return { sign: digits === "" ? 0 : sign === "-" ? -1 : 1, digits, exponent };
}

/** Negative if `a` is the lesser, and zero if they are equal. */
function compareExact(a: ExactNumber, b: ExactNumber): number {
  if (a.sign !== b.sign || a.sign === 0) return a.sign - b.sign;
  const longer = a.digits.length + a.exponent - (b.digits.length + b.exponent);
  return a.sign * (longer || Number(a.digits > b.digits) - Number(a.digits < b.digits));
}

function isMultiple(value: ExactNumber, step: ExactNumber): boolean {
  // Further zeros add only twos and fives, of which no step needs as many as this.
  const zeros = Math.min(value.exponent - step.exponent, 4 * step.digits.length);
  if (value.sign === 0 || zeros < 0) return value.sign === 0;
  return Number(BigInt(value.digits + "0".repeat(zeros)) % BigInt(step.digits)) === 0;
}

/** Each relation's test, and the words that follow "must be" when it fails. */
const RELATIONS = {
  min: [(a, b) => compareExact(a, b) >= 0, "at least"],
  max: [(a, b) => compareExact(a, b) <= 0, "at most"],
  gt: [(a, b) => compareExact(a, b) > 0, "greater than"],
  lt: [(a, b) => compareExact(a, b) < 0, "less than"],
  multipleOf: [isMultiple, "a multiple of"],
} satisfies Record<string, [(value: ExactNumber, bound: ExactNumber) => boolean, string]>;

export { RELATIONS, readExact };
