# conda env create -f environment.yml, from the repository's root. Binder reads this file too.
name: vanishing-errors
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - ipykernel>=6.29,!=7.0.*,!=7.1.*,!=7.2.*,!=7.3.*
  - ipython>=8.12
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyterlab>=4.4
  - jupytext>=1.17
  - matplotlib-base>=3.10
  - nbclient>=0.10
  - nbconvert-core>=7.16.5
  - nbformat>=5.10
  - nbval>=0.11
  - numpy>=2.0
  - pandas>=2.2.2
  - pillow>=10.1
  - pooch>=1.8
  - pytest-xdist
  - scikit-learn>=1.6
  - scipy>=1.15
  - seaborn-base>=0.13
  - statsmodels>=0.14.2
  - threadpoolctl>=3.5
  - tqdm>=4.66
  - pip
  - pip:
      - jupyterlab-deck>=0.2
      - -e .
