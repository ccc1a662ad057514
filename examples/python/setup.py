# mypy: disable-error-code="import"
from setuptools import Extension, setup

setup(name="sweep", py_modules=[], ext_modules=[Extension("sweep", ["sweep.c"])])
