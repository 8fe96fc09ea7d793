"""Numbers, durations, cadences and sizes, as people write them."""

import re
from datetime import UTC, datetime

from headrace.config.shapes import Misfit, Scalar
from headrace.model.times import DAY, HOUR, UNITS, Cadence, Hours

NUMBER = r"[0-9]{1,12}(?:\.[0-9]{1,6})?"
TIME_UNITS = {"w": 7 * DAY} | UNITS
TIME_PART = rf"({NUMBER}) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?) ?"
LONGEST = 3650 * DAY
PERIODS = {"hourly": HOUR, "daily": DAY, "weekly": 7 * DAY}


def whole(least: int, most: int = 1_000_000) -> Scalar:
    def parse(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,12}", text) or not least <= int(text) <= most:
            raise Misfit
        return int(text)

    return Scalar(
        f"a whole number from {least} to {most}", parse, {"type": "integer", "minimum": least, "maximum": most}
    )


def duration(text: str) -> float:
    if not re.fullmatch(f"(?:{TIME_PART})+", text.lower()):
        raise Misfit("Give it a unit: s, m, h or d." if re.fullmatch(NUMBER, text) else "")
    seconds = sum(float(count) * TIME_UNITS[unit[0]] for count, unit in re.findall(TIME_PART, text.lower()))
    if not 0 < seconds <= LONGEST:
        raise Misfit("It must be more than zero, and at most ten years.")
    return seconds


def _cadence(text: str) -> Cadence:
    words = text.lower().split()
    if len(words) == 1 and words[0] in PERIODS:
        return Cadence(words[0], PERIODS[words[0]])
    if words[0] == "every":
        period = " ".join(words[1:])
        return Cadence(" ".join(words), duration(period if period[:1].isdigit() else f"1 {period}"))
    if len(words) != 5:
        raise Misfit
    from cronsim import CronSim, CronSimError

    try:
        next(CronSim(text, datetime.fromtimestamp(0, UTC)))
    except CronSimError as error:
        raise Misfit(f"As a cron line: {str(error).lower()}.") from None
    except StopIteration:
        raise Misfit("As a cron line it never comes due.") from None
    return Cadence(" ".join(text.split()))


def _hours(text: str) -> Hours:
    clock = r"([01]?[0-9]|2[0-3]|24(?=:00)):([0-5][0-9])"
    if not (match := re.fullmatch(rf"{clock} ?[-\u2013] ?{clock}", text)):
        raise Misfit
    start, end = (int(match[group]) % 24 * 60 + int(match[group + 1]) for group in (1, 3))
    if start == end:
        raise Misfit("For the whole day, leave `hours` out.")
    return Hours(start, end)


def _turns(text: str) -> tuple[int, float]:
    if not (match := re.fullmatch(r"([1-9][0-9]{0,8}) +per +(.+)", text)):
        raise Misfit
    return int(match[1]), duration(match[2] if match[2][0].isdigit() else f"1 {match[2]}")


def _size(text: str) -> int:
    if not (match := re.fullmatch(rf"({NUMBER}) ?(?:([KMGT])I?)?B", text.upper())):
        raise Misfit("Give it a unit: KB, MB, GB or TB." if re.fullmatch(NUMBER, text) else "")
    return int(float(match[1]) * 1024 ** " KMGT".index(match[2] or " "))


def _log_size(text: str) -> int:
    if (size := _size(text)) < 1024:
        raise Misfit("It must be at least 1KB.")
    return size


def _dollars(text: str) -> float:
    if not re.fullmatch(rf"\$?{NUMBER}", text):
        raise Misfit("Use a point for decimals, and no other separator." if "," in text else "")
    return float(text.removeprefix("$"))


DURATION = Scalar("a duration such as 90s, 3m, 4h or 7d", duration)
CADENCE = Scalar("a cadence such as `every 15 minutes`, `hourly`, `daily` or a cron line", _cadence)
HOURS = Scalar("local hours such as 22:00-06:00", _hours)
TURNS = Scalar("a rate such as `300 per 15m`", _turns)
SIZE = Scalar("a size such as 256MB or 1GB", _size)
LOG_SIZE = Scalar(SIZE.expected, _log_size)
DOLLARS = Scalar("US dollars, such as 5 or 2.50", _dollars, {"type": "number", "minimum": 0})
