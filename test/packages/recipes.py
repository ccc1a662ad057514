"""How to build and test each Debian source package.

The commands run in a fresh copy of the source, with CC, CXX and FC set to
compilers that have the flags under test. What `test` prints is compared, so it
should show as many computed digits as the package allows, and no times.
"""

import dataclasses


@dataclasses.dataclass
class Recipe:
    language: str
    configure: str
    build: str
    test: str


CONFIGURE = "./configure --disable-shared --disable-dependency-tracking CFLAGS="
EIGEN_TESTS = (
    "sparse_basic:1 sparse_vector:1 sparse_solvers:1 sparse_permutations:1 "
    "conjugate_gradient:1 incomplete_cholesky:1 sparseqr:1 jacobi:7 "
    "product_large:2 redux:8"
)
# Those that work on arrays. Others, such as the integrators', call tiny loops millions
# of times, which is very slow under a forced schedule.
GSL_SUITES = (
    "bspline cblas eigen fft histogram interpolation linalg multifit permutation "
    "sort spblas splinalg spmatrix statistics wavelet"
)

RECIPES = {
    "pcre2": Recipe(
        "C",
        configure=CONFIGURE,
        build="make",
        test="make check | grep '^PASS' && cat RunTest.log RunGrepTest.log",
    ),
    "gsl": Recipe(
        "C",
        # Debian has removed the manual's sources.
        configure=f"{CONFIGURE} && echo 'all check:' > doc/Makefile",
        build=f"""
            make
            for suite in {GSL_SUITES}; do make -C $suite check TESTS=; done""",
        # The verbose logs give each observed value.
        test=f"""
            for suite in {GSL_SUITES}; do
              GSL_TEST_VERBOSE=1 make -C $suite check | grep '^PASS'
              echo "$suite $(wc -l < $suite/test.log) $(md5sum < $suite/test.log)"
              rm $suite/test.log
            done""",
    ),
    "glpk": Recipe(
        "C",
        configure=CONFIGURE,
        build="make",
        # Its one test only starts the solver, so its models are solved too. The
        # solver's progress is left out, since it is printed by the clock.
        test="""
            make check > check.txt
            for model in assign bpp cf12a cflsq color cpp csv/transp_csv dea diet \\
                dist egypt fctp food gap maxflow mfvsp misp plan prod queens \\
                stigler sudoku todd train transp tsp; do
              (cd "$(dirname examples/$model)" &&
                "$OLDPWD/examples/glpsol" -m "${model#*/}.mod" -w solution.txt |
                  grep -v '^[ *#+] *[0-9]*:\\|Time used\\|Memory used' &&
                  cat solution.txt)
            done""",
    ),
    "fmtlib": Recipe(
        "C++",
        configure="cmake -G Ninja -B out -DFMT_DOC=OFF -DCMAKE_BUILD_TYPE=None",
        build="ninja -C out -j1",
        test="""
            for program in out/bin/*-test; do
              "$program" --gtest_print_time=0 | sed -n '/^\\[ *[A-Z]\\+ *\\]/p'
            done""",
    ),
    "eigen3": Recipe(
        "C++",
        configure="mkdir out",
        build=f"""
            for test in {EIGEN_TESTS}; do
              $CXX -std=c++14 -I. -DEIGEN_TEST_PART_${{test#*:}} \\
                -DEIGEN_TEST_MAX_SIZE=320 -c "test/${{test%:*}}.cpp" -o "out/$test.o"
              $CXX "out/$test.o" -o "out/$test"
            done""",
        test=f'for test in {EIGEN_TESTS}; do "out/$test" s1 r3; echo "$test"; done',
    ),
    "lapack": Recipe(
        "Fortran",
        configure="""
            sed -e "s|^FC = .*|FC = $FC|" -e 's/^FFLAGS = .*/FFLAGS =/' \\
              -e 's/^FFLAGS_NOOPT = .*/FFLAGS_NOOPT = -O0/' \\
              -e 's/^TIMER = .*/TIMER = INT_CPU_TIME/' make.inc.example > make.inc""",
        build="""
            make -C BLAS/SRC double single
            make -C SRC double
            make -C TESTING/MATGEN double
            make -C TESTING/LIN xlintstd
            make -C TESTING/EIG xeigtstd""",
        # With a threshold of zero, each test prints its rounding error.
        test="""
            cd TESTING
            for input in LIN:dtest EIG:nep EIG:sep EIG:svd EIG:dgg EIG:lse; do
              program=$(echo "${input%:*}"/x*tstd)
              "$program" < "${input#*:}.in" > plain.txt
              if grep -i failed plain.txt; then exit 1; fi
              grep passed plain.txt
              sed '/Threshold value/s/^ *[0-9.]*/0.0/' "${input#*:}.in" | "$program" |
                grep -v 'time used' > ratios.txt
              echo "$input $(wc -l < ratios.txt) $(md5sum < ratios.txt)"
            done""",
    ),
}
