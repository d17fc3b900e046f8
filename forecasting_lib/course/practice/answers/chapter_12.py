"""Chapter 12: forecasting your own data."""

from ..questions import Function, Number, Open, Question

QUIET_DAYS = 120.5 + 98 + 131 + 90
TAKINGS = QUIET_DAYS + 110 + 75.5 + 140 + 105


def _sevens(values: list[float]) -> list[float]:
    return [sum(values[start : start + 7]) for start in range(0, len(values), 7)]


def weekly_totals(values: list[float], first_day: int) -> list[float]:
    from_monday = values[-first_day % 7 :]
    return _sevens(from_monday)[: len(from_monday) // 7]


QUESTIONS: dict[str, Question] = {
    "12.1": Number(
        TAKINGS / 6,
        {
            TAKINGS / 7: "You counted Wednesday as zero, but she traded. Leave a gap.",
            TAKINGS / 8: "That is the mean of a line, not of a day. Some days have two lines.",
            (QUIET_DAYS + 110 + 140) / 6: "You kept only the first line of each busy day. Both are takings.",
            (QUIET_DAYS + 75.5 + 105) / 6: "You kept only the last line of each busy day. Both are takings.",
            (TAKINGS + QUIET_DAYS) / 12: "You averaged a busy day's two lines, but she took both amounts.",
        },
    ),
    "12.2": Number(
        6,
        {
            7: "That is what daily data suggest. Is there a tall bar at that lag?",
            12: "The pattern does repeat at that lag, but only because it repeats at a shorter one.",
            18: "The pattern does repeat at that lag, but only because it repeats at a shorter one.",
            1: "A file without dates can still have a season. Look for evenly spaced tall bars.",
            2: "A bar below zero means that those changes are opposite. A season makes them alike.",
        },
        decimals=0,
    ),
    "12.3": Number(
        342.7010,
        {
            325.9827: "That forecast has taken the last point for a whole month.",
            341.1685: "That is the forecast for August. Where does your series end now?",
            337.6651: "You scaled August up, and the method takes that guess for a fact. Leave it out.",
            314.5767: "The last point is still in, and that is the forecast for October.",
        },
        decimals=0,
    ),
    "12.4a": Number(
        12 * 12 - 12,
        {
            144: "That many are read month first, but a few of them come out the same either way.",
            66: "That is the number of pairs that change places. Both values of a pair are misplaced.",
            0: "Every date is there, but is each value beside its own? Try 03/04/1988.",
            354: "A date such as 13/04/1988 cannot be read month first, so it comes out right.",
        },
        decimals=0,
    ),
    "12.4b": Number(
        8757.077,
        {
            9559.5: "That is from his series, with days and months swapped.",
            10995.38: "Those are Mondays. Pandas counts from Monday as zero.",
            9209.358: "Those are Saturdays. Pandas counts from Monday as zero.",
        },
        decimals=0,
    ),
    "12.5": Function(
        weekly_totals,
        trials=[
            ([3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8, 9, 7], 0),
            ([2, 7, 1, 8, 2, 8, 1, 8, 2, 8, 4, 5, 9, 0, 4, 5, 2, 3], 5),
            ([1, 6, 1, 8, 0, 3, 3, 9, 8, 8, 7, 4, 9, 8, 9, 4, 8, 4, 8], 1),
        ],
        slips={
            lambda y, day: _sevens(y[-day % 7 :]): "Your last week is unfinished. Leave it out.",
            lambda y, day: weekly_totals(y, 0): "Your weeks start with the first value. Start on a Monday.",
            lambda y, day: weekly_totals(y[7 - day :], 0): (
                "When the list starts on a Monday, you skip a perfectly good week."
            ),
            lambda y, day: weekly_totals(y[day:], 0): (
                "You skip first_day values. That many days of the week have gone; skip those that remain."
            ),
            lambda y, day: weekly_totals(
                y[:-1], day
            ): "When the list ends on a Sunday, you drop a whole week.",
        },
    ),
    "12.6a": Number(
        (0.559391, 0.7479268),
        {
            (3.493379, 6.626786): "The instrument's code is not a temperature. Read it as missing.",
            (1.099882, 1.869643): "You have filled the gaps with zeros. Leave them as gaps.",
            (0.3187957, 1.140169): "You scored the residuals, on the training data. Roll the origin.",
            (0.3383104, 0.3616667): "That is one test set, where luck can decide. Roll the origin.",
            (0.7078667, 0.9717115): "Those are RMSEs. The question asks for the MAE.",
            (0.2949055, 0.7992857): "That is one month ahead. Average over all the horizons.",
        },
        within=0.01,
    ),
    "12.6b": Open(),
}
