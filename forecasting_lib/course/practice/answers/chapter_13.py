"""Chapter 13: from forecast to order."""

from math import hypot, sqrt
from statistics import NormalDist

from ..questions import Choice, Function, Number, Open, Question

NORMAL = NormalDist()
MAD_AS_SIGMA = "You have used the MAD as σ. For normal errors, σ is a quarter larger."
SAFETY_ALONE = "That is the safety stock. Add the forecast over the lead time."
ONE_WEEK = "The forecast is for one week. The stock must last for the whole lead time."
NO_CARRY_OVER = "That is σ√L. With SES, an early error counts again in each later week."
NOT_SQUARED = "Square each count before you add them, and then take the root."
ONE_TOO_MANY = "Your counts are each α too large. The last week's error counts just once."
SWAPPED_COSTS = "The costs are swapped. The cost of one too few goes on top of the fraction."
NO_SALVAGE = "A sandwich that is left over is sold cheaply, so part of what you paid comes back."
PRICE_AS_PROFIT = "A lost sale loses the profit, not the whole price: the sandwich was never made."

PAINT_FACTOR = hypot(1, 1.4, 1.8)
PAINT_Z = 2.054 * sqrt(3) / PAINT_FACTOR
CHANCE = 0.25 * 0.8**4 + 0.2


def reorder_point(forecast: float, sigma: float, alpha: float, lead_time: int, z: float) -> float:
    return lead_time * forecast + z * sigma * hypot(*_counts(alpha, lead_time))


def _counts(alpha: float, lead_time: int) -> list[float]:
    return [1 + alpha * weeks for weeks in range(lead_time)]


QUESTIONS: dict[str, Question] = {
    "13.1a": Number(
        (36 / 6, 42 / 6, 346 / 6),
        {
            (-36 / 6, 42 / 6, 346 / 6): "The sign of the ME is wrong. An error is actual minus forecast.",
            (36, 42, 346): "Those are the sums. Divide each by the number of weeks.",
            (36 / 6, 42 / 6, sqrt(346 / 6)): "The last is the RMSE. For the MSE, take no root.",
            (36 / 6, 42 / 6, 346 / 5): "For the MSE, divide by the number of errors, not by one fewer.",
            (36 / 6, 42 / 6, 49): "For the MSE, square each error first, and then take the mean.",
            (36 / 6, 36 / 6, 346 / 6): "For the MAD, drop each error's sign before you add them.",
        },
    ),
    "13.1b": Number(
        36 / 7,
        {
            6 / 7: "That is the ME over the MAD. The signal has the sum of the errors on top.",
            -36 / 7: "The sign is wrong. An error is actual minus forecast.",
            10 / 7: "That is the last error alone. Use the sum of all of them.",
            42 / 7: "Keep the signs when you add the errors on top of the fraction.",
        },
    ),
    "13.1c": Choice(
        "c",
        {
            "a": "The limits apply to the signal, which adds up the errors. Is it inside them?",
            "b": "An error is actual minus forecast. What does a positive sum say about the forecast?",
            "d": "Safety stock is for errors that go both ways. Do these?",
        },
    ),
    "13.1d": Number(
        3.16 / 5.32,
        {
            2.4 / 4.8: "That is the signal before the sixth week. Update both parts first.",
            3.16 / 4.8: "Update the smoothed MAD too, with the size of the new error.",
            9.24 / 9.48: "The new error gets the small share, and the old value keeps the rest.",
            5.32 / 3.16: "The signal is upside down. The smoothed error goes on top.",
        },
    ),
    "13.2a": Number(
        180 + 2.054 * 15 * sqrt(3),
        {
            180 + 2.054 * 12 * sqrt(3): MAD_AS_SIGMA,
            2.054 * 15 * sqrt(3): SAFETY_ALONE,
            60 + 2.054 * 15 * sqrt(3): ONE_WEEK,
            180 + 2.054 * 15 * 3: "Variances add, not standard deviations. Multiply σ by the root of L.",
            180 + 2.054 * 15: "That safety stock covers one week's error. It must cover the lead time's.",
            234: "That is what the shop would use. Give the value before rounding up.",
        },
        decimals=1,
    ),
    "13.2b": Number(
        180 + 2.054 * 15 * PAINT_FACTOR,
        {
            180 + 2.054 * 12 * PAINT_FACTOR: MAD_AS_SIGMA,
            2.054 * 15 * PAINT_FACTOR: SAFETY_ALONE,
            180 + 2.054 * 15 * sqrt(3): NO_CARRY_OVER,
            180 + 2.054 * 15 * sqrt(1 + 1.4 + 1.8): NOT_SQUARED,
            180 + 2.054 * 15 * (1 + 1.4 + 1.8): NOT_SQUARED,
            180 + 2.054 * 15 * hypot(1.4, 1.8, 2.2): ONE_TOO_MANY,
        },
        decimals=1,
    ),
    "13.2c": Number(
        100 * NORMAL.cdf(PAINT_Z),
        {
            100 * NORMAL.cdf(-PAINT_Z): "That is the chance of running out. Service is the chance of not.",
            NORMAL.cdf(PAINT_Z): "Give it as a percentage.",
            100 * (2 * NORMAL.cdf(PAINT_Z) - 1): "That leaves out both tails. Only high demand runs out.",
            98: "That is what the shop intends. Divide its safety stock by the larger standard deviation.",
        },
        decimals=1,
        within=0.1,  # a printed table has z to two decimals
    ),
    "13.3": Number(
        5 * 40 + 35 - 160,
        {
            5 * 40 + 35: "That is the target. Subtract the stock position.",
            5 * 40 + 35 - 70: "The stock position includes what is on its way.",
            5 * 40 - 160: "Add the safety stock to the target.",
            3 * 40 + 35 - 160: "The target must cover the time between orders as well as the lead time.",
            0: "The target must cover the time between orders as well as the lead time.",
        },
        decimals=0,
    ),
    "13.4a": Number(
        1.5 / 4,
        {2.5 / 4: SWAPPED_COSTS, 1.5 / 4.5: NO_SALVAGE, 4.5 / 7: PRICE_AS_PROFIT},
        decimals=3,
    ),
    "13.4b": Number(
        120 + 25 * NORMAL.inv_cdf(1.5 / 4),
        {
            120 + 25 * NORMAL.inv_cdf(2.5 / 4): "A ratio below one half has a negative z.",
            120 + 25 * NORMAL.inv_cdf(1.5 / 4.5): NO_SALVAGE,
            120 + 25 * 1.5 / 4: "The ratio is a chance. Turn it into z before you multiply.",
            120: "That is the forecast, which is best only when the two costs are equal.",
        },
        decimals=0,
    ),
    "13.5": Function(
        reorder_point,
        trials=[(60, 15, 0.4, 3, 2.054), (100, 20, 0.3, 4, 1.645), (8, 3, 0, 9, 1.282), (25, 4, 0.7, 1, 2)],
        slips={
            lambda f, sigma, alpha, weeks, z: reorder_point(0, sigma, alpha, weeks, z): SAFETY_ALONE,
            lambda f, sigma, alpha, weeks, z: reorder_point(f / weeks, sigma, alpha, weeks, z): ONE_WEEK,
            lambda f, sigma, alpha, weeks, z: reorder_point(f, sigma, 0, weeks, z): NO_CARRY_OVER,
            lambda f, sigma, alpha, weeks, z: weeks * f + z * sigma * sqrt(sum(_counts(alpha, weeks))): (
                NOT_SQUARED
            ),
            lambda f, sigma, alpha, weeks, z: weeks * f + z * sigma * hypot(*_counts(alpha, weeks + 1)[1:]): (
                ONE_TOO_MANY
            ),
        },
    ),
    "13.6": Number(
        (7 / 3.2, 0.9 * 7 / 3.2, CHANCE * 7),
        {
            (7 / 3, 0.9 * 7 / 3, CHANCE * 7): "The gap counts the month of the sale, not only the zeros.",
            (7 / 3.2, 0.8 * 7 / 3.2, CHANCE * 7): "SBA takes off half of α, not all of it.",
            (7 / 3.2, 0.9 * 7 / 3.2, 0.4 * 7): "TSB updates the chance in the empty months too.",
            (7 / 3.2, 0.9 * 7 / 3.2, CHANCE * 6): "TSB updates the size too, just as Croston does.",
        },
    ),
    # These and their slips are from a plain loop over the months, written apart from the notebook's.
    "13.7a": Number(
        91.1281,
        {
            88.1542: NO_CARRY_OVER,
            95.5920: "That factor is the chapter's. Work it out again for this α.",
            99.0998: NOT_SQUARED,
            99.4847: "Take the root of the sum of the squared counts.",
        },
        decimals=1,
    ),
    "13.7b": Number(
        94.3130,
        {
            88.8496: "Compare each total with the forecast made before its first month: shift the forecasts.",
            94.6607: "The forecasts are shifted one row too far. Each is already made a month ahead.",
            88.1542: "That measures one month's errors. Measure those of four-month totals.",
            99.2798: "These errors are already those of a total, so they need no factor.",
        },
        decimals=1,
    ),
    "13.7c": Open(),
    "13.8a": Number(
        2.570604,
        {
            2.622798: "That is this year's uplift, which is not known yet. Use last year's.",
            2.613661: "That is the mean of the items' own uplifts. Add up the items first.",
            2.570604 / 3: "Compare the weekly averages, not the totals: there are more usual weeks.",
        },
    ),
    "13.8b": Number(
        (389.9026, 261.9554),
        {
            (261.9554, 389.9026): "Give the MAD for the common uplift first.",
        },
        decimals=1,
    ),
    "13.8c": Open(),
    "13.9": Number(
        (100 * 6 / 8, 100 * 9 / 16),
        {
            (100 * 6 / 8, 100 * 5 / 16): "Some late units are counted twice. Only one was wanted in May.",
            (100 * 6 / 8, 100 * 10 / 16): "May's customer had to wait too, behind those from April.",
            (100 * 6 / 8, 100 * 7 / 16): "That is the share supplied late. The fill rate is the rest.",
            (100 * 2 / 4, 100 * 9 / 16): "The service level counts every month, even one with no customer.",
            (100 * 9 / 16, 100 * 6 / 8): "The other way round. The service level counts months.",
        },
        decimals=1,
    ),
    "13.10a": Number(
        (6, 9),
        {
            (6, 6): "The variance is the square of the measured standard deviation.",
            (2, 4): "The forecast is for one month. The mean must cover all four.",
        },
        decimals=0,
    ),
    "13.10b": Number(
        88.1716,
        {
            96.6491: "That is what Poisson promises. Use the negative binomial's cdf.",
            83.2168: "Demand that equals the stock is still met, so include it.",
        },
        decimals=1,
    ),
}
