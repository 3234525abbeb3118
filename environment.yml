# Lower bounds only, because conda-forge trails PyPI. requirements.lock has the exact versions.
name: lookwalk
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - click>=8.2
  - distributed>=2025.1
  - ezc3d>=1.5.18
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jinja2>=3.1
  - jupyterlab>=4.2
  - matplotlib>=3.9,<3.13
  - nbconvert>=7.16
  - nbformat>=5.10
  - netcdf4>=1.7
  - numba>=0.61.2
  - numpy>=2.2
  - openpyxl>=3.1
  - pandas>=2.2
  - papermill>=2.6
  - platformdirs>=4.2
  - pooch>=1.8
  - pydantic>=2.8
  - python-dateutil>=2.9
  - pyyaml>=6.0
  - scipy>=1.15
  - seaborn>=0.13.2
  - statsmodels>=0.14.4
  - tqdm>=4.66
  - xarray>=2025.1
  - pip:
      - vqf>=2.0
