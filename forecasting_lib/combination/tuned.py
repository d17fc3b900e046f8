"""The numbers in the recipe that were chosen by trial. docs/combination.md says on which data."""

# The scale
MEAN_LOSS = 0.05  # if square roots would lose this share of the total, the power is halfway to 1
GROWTH_PRIOR = 300.0  # the odds against a curve, before seeing the data

# Shocks
GROSS = 3.5  # a change is a jump once it is this many times the usual surprise
STEEPNESS = 6  # the power with which a weight falls beyond that
MISFIT = 0.25  # where a season or a shift explains a change, this share of it may be left over
CALM = 8.0  # a stretch has full weight until its variance is this many times that of the calmest quarter
NEW_NORMAL = 1.8  # how far the latest changes, or squared errors, are taken to be the new normal
LATELY = 6  # the steps that count as "just now"
SETTLING = 24  # the steps after which a shift is half trusted to last

# Seasons
ROUNDS = 3  # how many times the seasons and the weights are measured in turn
MULTIPLIES = 0.8  # the first guess at how a season grows with the level: 0 adds, and 1 multiplies
MEMORY = 3  # a cycle counts half once it is this many cycles old, plus the root of how many there are
WIDTHS = (45, 15, 5, 1)  # a long season is judged in stretches of these lengths, up to an eighth of it
SEASON_DOUBT = 4.0  # half of a pattern is kept if its variance is this many times what noise would give
DAY_DOUBT = 12.0  # below this ratio no recurring day is kept, as there are thousands to try
LEAST_FACTOR = 0.3  # a season multiplies down to this, and adds beyond it

# Opinions
ALPHAS = (0.001, 0.02, 0.05, 0.1, 0.2, 0.35, 0.5, 0.7, 0.9, 1.0, 1.2)
BETAS = (0.02, 0.1, 0.4)
PHIS = (0.8, 0.9, 0.98)
GAMMAS = (0.0, 0.1, 0.3, 0.7, 1.0)
LOOK_AHEAD = 50, 1.4, 36  # rates are judged 1 + (length / 50) ** 1.4 steps ahead, and 36 at most
CAUTION = 28  # the log odds against fast rates, if every value went into measuring the seasons

# The interval
RECENT = 0.25  # an error counts half once it is this share of the series old, and SETTLING steps more
CREDIT = 0.2  # how far smaller errors raise an opinion's say, times the root of the length
WIDENING = 3.0  # what errors add up to grows by this share, for a horizon as long as the history
