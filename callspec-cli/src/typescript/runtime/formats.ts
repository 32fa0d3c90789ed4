// zod's own formats are stricter than the server's in some places and laxer in others. These
// follow the server, so that a form refuses what the server would and nothing else.

function isDate(text: string): boolean {
  const match = /^(\d{4})-(\d\d)-(\d\d)$/.exec(text);
  if (match === null) return false;
  const [year = 0, month = 0, day = 0] = match.slice(1).map(Number);
  const isLeap = year % 4 === 0 && (year % 100 !== 0 || year % 400 === 0);
  const days = [31, isLeap ? 29 : 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31][month - 1];
  return day >= 1 && day <= (days ?? 0);
}

function isTime(text: string): boolean {
  const match = /^(\d\d):([0-5]\d):([0-5]\d|60)(?:\.\d+)?(?:z|([+-])(\d\d):([0-5]\d))$/i.exec(text);
  if (match === null) return false;
  const [, hour, minute, second, sign, zoneHour = "0", zoneMinute = "0"] = match;
  if (Number(hour) > 23 || Number(zoneHour) > 23) return false;
  // A leap second comes only in the last minute of a day in UTC.
  const zone = (Number(zoneHour) * 60 + Number(zoneMinute)) * (sign === "-" ? -1 : 1);
  return second !== "60" || (Number(hour) * 60 + Number(minute) - zone + 1) % 1440 === 0;
}

function isDateTime(text: string): boolean {
  return /^.{10}t/i.test(text) && isDate(text.slice(0, 10)) && isTime(text.slice(11));
}

function isDuration(text: string): boolean {
  // The units of each half come in order, with none left out in between.
  const match = /^P((?:\d+[YMWD])*)(?:T((?:\d+[HMS])+))?$/.exec(text);
  if (match === null || text === "P") return false;
  const [, date = "", time = ""] = match;
  const [dateUnits, timeUnits] = [date.replace(/\d/g, ""), time.replace(/\d/g, "")];
  return dateUnits === "W" ? time === "" : "YMD".includes(dateUnits) && "HMS".includes(timeUnits);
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

/** What a Punycode label decodes to is left for the server to check. */
function isHostname(text: string): boolean {
  const label = /^(?!-)(?:xn--|(?!..--))[a-zA-Z\d-]*[a-zA-Z\d]$/;
  return (
    text.length <= 253 && text.split(".").every((part) => part.length <= 63 && label.test(part))
  );
}

function isEmail(text: string): boolean {
  const at = text.lastIndexOf("@");
  const [local, domain] = [text.slice(0, at), text.slice(at + 1)];
  const atoms = /^[\w!#$%&'*+/=?^`{|}~-]+(?:\.[\w!#$%&'*+/=?^`{|}~-]+)*$/;
  const quoted = /^"(?:[\t !#-[\]-~]|\\[!-~])*"$/;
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

/** Each format's test, and the words that follow "must be" when it fails. */
const FORMATS = {
  date: [isDate, "a date"],
  "date-time": [isDateTime, "a date and time"],
  duration: [isDuration, "a duration"],
  email: [isEmail, "an email address"],
  hostname: [isHostname, "a host name"],
  ip: [(text) => isIpv4(text) || isIpv6(text), "an IP address"],
  ipv4: [isIpv4, "an IPv4 address"],
  ipv6: [isIpv6, "an IPv6 address"],
  time: [isTime, "a time"],
  uri: [(text) => /^[^:/?#]+:/.test(text) && isUriReference(text), "a URI"],
  "uri-reference": [isUriReference, "a URI reference"],
  uuid: [(text) => /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i.test(text), "a UUID"],
} satisfies Record<string, [(text: string) => boolean, string]>;

export { FORMATS };
