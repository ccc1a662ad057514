//===- sweep.c - A Python extension that sweeps a CSR matrix --------------===//
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
//===----------------------------------------------------------------------===//

#define PY_SSIZE_T_CLEAN
#include <Python.h>

enum { Indptr, Indices, Data, Right, Solution, NumArrays };

static void sweep(Py_ssize_t Rows, const int *Start, const int *Column,
                  const double *Value, const double *B, double *X) {
  for (Py_ssize_t I = 0; I < Rows; ++I) {
    double Sum = B[I], Diagonal = 0;
    for (int K = Start[I]; K < Start[I + 1]; ++K)
      if (Column[K] == I)
        Diagonal += Value[K];
      else
        Sum -= Value[K] * X[Column[K]];
    X[I] = Sum / Diagonal;
  }
}

/// Whether a sweep would stay within the arrays.
static int isConsistent(const Py_buffer *Views) {
  Py_ssize_t Rows = Views[Solution].shape[0], Entries = Views[Data].shape[0];
  if (Views[Indptr].shape[0] != Rows + 1 || Views[Right].shape[0] != Rows ||
      Views[Indices].shape[0] != Entries)
    return 0;
  const int *Start = Views[Indptr].buf, *Column = Views[Indices].buf;
  int IsInRange = 1;
  for (Py_ssize_t I = 0; I <= Rows; ++I)
    IsInRange &= Start[I] >= 0 && Start[I] <= Entries;
  for (Py_ssize_t K = 0; K < Entries; ++K)
    IsInRange &= Column[K] >= 0 && Column[K] < Rows;
  return IsInRange;
}

/// Returns zero, with an exception, if \p Object does not suit as \p Array.
static int view(PyObject *Object, int Array, Py_buffer *View) {
  int Flags = PyBUF_C_CONTIGUOUS | PyBUF_FORMAT;
  if (PyObject_GetBuffer(Object, View,
                         Flags | (Array == Solution ? PyBUF_WRITABLE : 0)))
    return 0;
  if (View->ndim == 1 && !strcmp(View->format, Array < Data ? "i" : "d"))
    return 1;
  PyErr_Format(PyExc_TypeError, "argument %d must be a vector of %s", Array + 1,
               Array < Data ? "int32" : "float64");
  PyBuffer_Release(View);
  return 0;
}

static PyObject *gaussSeidel(PyObject *Py_UNUSED(Module), PyObject *Arguments) {
  PyObject *Objects[NumArrays];
  int Sweeps = 0;
  if (!PyArg_ParseTuple(Arguments, "OOOOOi", &Objects[Indptr],
                        &Objects[Indices], &Objects[Data], &Objects[Right],
                        &Objects[Solution], &Sweeps))
    return NULL;
  Py_buffer Views[NumArrays];
  int Held = 0;
  while (Held < NumArrays && view(Objects[Held], Held, &Views[Held]))
    ++Held;
  if (Held == NumArrays && !isConsistent(Views))
    PyErr_SetString(PyExc_ValueError, "the arrays are not a square CSR system");
  for (; Sweeps > 0 && !PyErr_Occurred(); --Sweeps)
    sweep(Views[Solution].shape[0], Views[Indptr].buf, Views[Indices].buf,
          Views[Data].buf, Views[Right].buf, Views[Solution].buf);
  while (Held)
    PyBuffer_Release(&Views[--Held]);
  return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

static PyMethodDef Methods[] = {
    {"gauss_seidel", gaussSeidel, METH_VARARGS,
     "gauss_seidel(indptr, indices, data, b, x, sweeps) improves x in place."},
    {NULL, NULL, 0, NULL}};

static PyModuleDef Definition = {
    .m_base = PyModuleDef_HEAD_INIT, .m_name = "sweep", .m_methods = Methods};

PyMODINIT_FUNC PyInit_sweep(void) { return PyModule_Create(&Definition); }
