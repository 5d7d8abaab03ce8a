import numpy as np
from scipy import stats


def claims(lesson):
    with lesson.says("you should see three lines that say OK"):
        assert lesson.health.ok and len(lesson.health.lines) == 3
    lesson.quotes("At $n = 1$ and γ = 0, about one case in {} is wrong", 1 / stats.norm.sf(1))
    with lesson.says("At $n = 25$ and γ = 0, each is less than one in a million"):
        assert stats.norm.sf(np.sqrt(25)) < 1e-6

    two, three = stats.binom.pmf([2, 3], 3, 0.1)
    lesson.quotes("$3 × 0.1^2 × 0.9 = {}$, and all three with chance ${}$", two, three)
    lesson.quotes("That makes {}.", two + three)
