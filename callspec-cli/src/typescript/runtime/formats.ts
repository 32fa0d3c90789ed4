// zod's own formats are stricter than the server's in some places and laxer in others. These
// follow the server, so that a form refuses what the server would and nothing else.

function isDate(text: string): boolean {
  const match = /^(\d{4}|[+-]\d{4,6})-(\d\d)-(\d\d)$/.exec(text);
  if (match === null) return false;
  const [year = 0, month = 0, day = 0] = match.slice(1).map(Number);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
  return day >= 1 && day <= (days ?? 0);
}

function isTime(text: string): boolean {
  const time = /^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?(z|[+-]([01]\d|2[0-3]):[0-5]\d)$/i;
  return time.test(text);
}

/** A time with no zone, whose seconds a browser's form leaves out. */
function isLocalTime(text: string): boolean {
  return /^([01]\d|2[0-3]):[0-5]\d(:([0-5]\d|60)(\.\d+)?)?$/.test(text);
}

function isDateTime(text: string): boolean {
  const [, date = "", time = ""] = /^([\d+-]+)t(.*)$/is.exec(text) ?? [];
  return isDate(date) && isTime(time);
}

function isLocalDateTime(text: string): boolean {
  const [, date = "", time = ""] = /^([\d+-]+)[t ](.*)$/is.exec(text) ?? [];
  return isDate(date) && isLocalTime(time);
}

function isDuration(text: string): boolean {
  // Only the last unit of the time may have a fraction.
  const whole = text.replace(/(T.*\d)[.,]\d+([HMS])$/, "$1$2");
  return /^[+-]?P(?!$)(\d+Y)?(\d+M)?(\d+W)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+S)?)?$/.test(whole);
}

function isIpv4(text: string): boolean {
  const parts = text.split(".");
  return parts.length === 4 && parts.every((part) => /^(0|[1-9]\d*)$/.test(part) && +part < 256);
}

function isIpv6(text: string): boolean {
  const last = text.lastIndexOf(":") + 1;
  const halves = (isIpv4(text.slice(last)) ? `${text.slice(0, last)}0:0` : text).split("::");
  const groups = halves.flatMap((half) => (half === "" ? [] : half.split(":")));
  const isComplete = halves.length === 2 ? groups.length < 8 : groups.length === 8;
  return halves.length <= 2 && isComplete && groups.every((group) => /^[\da-f]{1,4}$/i.test(group));
}

function isHostname(text: string): boolean {
  const label = /^(?!-)[a-zA-Z\d-]*[a-zA-Z\d]$/;
  return (
    text.length <= 253 && text.split(".").every((part) => part.length <= 63 && label.test(part))
  );
}

function isEmail(text: string): boolean {
  const at = text.lastIndexOf("@");
  const [local, domain] = [text.slice(0, at), text.slice(at + 1)];
  const atoms = /^[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;
  const quoted = /^"(?:[ !#-[\]-~]|\\[ -~])*"$/;
  if (at < 1 || at > 64 || !(atoms.test(local) || quoted.test(local))) return false;
  const [, tag, address] = /^\[(ipv6:)?(.*)\]$/i.exec(domain) ?? [];
  if (address === undefined) return isHostname(domain);
  return tag === undefined ? isIpv4(address) : isIpv6(address);
}

function isUriReference(text: string): boolean {
  // RFC 3986: appendix B splits the parts, and section 3 says what each may hold.
  const match = /^(?:([^:/?#]*):)?(?:\/\/([^/?#]*))?([^#]*)(?:#([^#]*))?$/.exec(text);
  if (match === null || /%(?![\da-f]{2})/i.test(text)) return false;
  const [, scheme = "a", authority = "", pathAndQuery = "", fragment = ""] = match;
  const host = /^(?:[\w.~!$&'()*+,;=%:-]*@)?(?:\[(.*)\]|[\w.~!$&'()*+,;=%-]*)(?::\d*)?$/.exec(
    authority,
  );
  const address = host?.[1] ?? "::";
  return (
    /^[a-z][a-z\d+.-]*$/i.test(scheme) &&
    host !== null &&
    (isIpv6(address) || /^v[\da-f]+\.[\w.~!$&'()*+,;=:-]+$/i.test(address)) &&
    /^[\w.~!$&'()*+,;=%:@/?-]*$/.test(pathAndQuery + fragment)
  );
}

/** A URI, or what a browser writes for one: `https://example.com/wiki/Käse?filter[size]=m`. */
function isUrl(text: string): boolean {
  const rest = /^[a-z][a-z\d+.-]*:(.*)$/is.exec(text)?.[1];
  if (rest === undefined) return false;
  if (/[^ -~\x80-\uffff]/.test(rest) || (rest.startsWith("/") && /[ <>]/.test(rest))) return false;
  const host = /^\/\/([^/?#]*)/.exec(rest)?.[1]?.split("@").pop() ?? "";
  const match = /^(?:\[(.*)\]|[^[\]:\\^|]*)(?::\d*)?$/.exec(host);
  return match !== null && isIpv6(match[1] ?? "::");
}

/** The text with an `a` for each letter of another script. */
function asAscii(text: string): string {
  return text.replace(/[^\p{ASCII}\p{White_Space}\p{Cc}]/gu, "a");
}

/** Each format's test, and the words that follow "must be" when it fails. */
const FORMATS = {
  date: [isDate, "a date"],
  "date-time": [isDateTime, "a date and time"],
  duration: [isDuration, "a duration"],
  email: [isEmail, "an email address"],
  hostname: [isHostname, "a host name"],
  "idn-email": [(text) => isEmail(asAscii(text)), "an email address"],
  "idn-hostname": [(text) => isHostname(asAscii(text)), "a host name"],
  ip: [(text) => isIpv4(text) || isIpv6(text), "an IP address"],
  ipv4: [isIpv4, "an IPv4 address"],
  ipv6: [isIpv6, "an IPv6 address"],
  iri: [isUrl, "a URI"],
  "partial-date-time": [isLocalDateTime, "a date and time"],
  "partial-time": [isLocalTime, "a time"],
  time: [isTime, "a time"],
  uri: [isUrl, "a URI"],
  "uri-reference": [isUriReference, "a URI reference"],
  uuid: [(text) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text), "a UUID"],
} satisfies Record<string, [(text: string) => boolean, string]>;

export { FORMATS };
