# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3 (ipykernel)
#     language: python
#     name: python3
#   short_name: My lesson
# ---

# %% [markdown] slideshow={"slide_type": "slide"}
# # NN · How far off is a measured error?
#
# **You will learn to** compute the standard error of a classifier's measured error.
#
# **You need** [lesson 00](00_start_here.ipynb). **Time:** 10 minutes.
#
# First choose **Run ▸ Run All Cells**. The exercises need the cells above them.

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Many test sets, one classifier
#
# A classifier is wrong with chance $p$. On $n$ independent cases, its measured error has the
# standard deviation $\sqrt{p(1 - p)/n}$, which is called the **standard error**.

# %% alt="A histogram of measured errors, centred on the true error."
import matplotlib.pyplot as plt
import numpy as np

from helpers.exercises import Case, check
from helpers.plots import use_style

use_style()
wrong = np.random.default_rng(0).binomial(n=100, p=0.1, size=2000)
plt.bar(np.arange(wrong.max() + 1) / 100, np.bincount(wrong), width=0.008)
plt.gca().set(xlabel="error measured on 100 cases", ylabel="test sets")
plt.show()

# %% [markdown] deck="skip" slideshow={"slide_type": "slide"}
# ### Exercise 1: the standard error
#
# Return the standard error for a true error `p` and `n` cases. The next cell lists the arguments
# that your function is tried on.

# %% slideshow={"slide_type": "skip"}
NO_ROOT = "That is the variance. Take its square root."
CASES = [
    Case((0.1, 100), 0.03, mistakes={NO_ROOT: 0.0009}),
    Case((0.5, 25), 0.1, mistakes={NO_ROOT: 0.01}),
]


# %% tags=["exercise"]
def spread_of_error(p: float, n: int) -> float:
    return ...


check("spread_of_error", spread_of_error, cases=CASES)

# %% [markdown] tags=["hint"]
# <details><summary>Hint</summary>
#
# `np.sqrt` takes a square root.
#
# </details>

# %% [markdown] tags=["solution"]
# <details><summary>Solution</summary>
#
# ```python
# def spread_of_error(p: float, n: int) -> float:
#     return np.sqrt(p * (1 - p) / n)
# ```
#
# </details>

# %% [markdown] slideshow={"slide_type": "slide"}
# ## Recap
#
# If the cases are independent, four times as many of them halve the standard error.
