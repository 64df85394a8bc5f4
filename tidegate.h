#ifndef TIDEGATE_H
#define TIDEGATE_H

/* tidegate for C99, and for any language that can call C. Texts are UTF-8. */

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A call that fails sets its result to NULL, and leaves everything else as it was. */
typedef enum tidegate_status {
  TIDEGATE_OK = 0,
  TIDEGATE_FAILED = 1,
  TIDEGATE_BAD_INPUT = 2, /* a file, a row, a setting, or a NULL where none may be */
  TIDEGATE_OUT_OF_MEMORY = 3,
  TIDEGATE_NOT_READY = 4 /* a stream needs more rows */
} tidegate_status;

/* Why this thread's last failed call failed. */
const char* tidegate_last_error(void);

/* ---- Data ---- */

/* Exactly one of the three arrays is set. */
typedef struct tidegate_column {
  const char* name;
  const double* numbers;    /* NaN is missing */
  const char* const* texts; /* read as a file's cells are; NULL is missing */
  const int64_t* times;     /* milliseconds since 1970 on the local clock; INT64_MIN is missing */
} tidegate_column;

/* A CSV or XLSX file, or else columns in memory, which are copied. */
typedef struct tidegate_data {
  const char* path;
  const tidegate_column* columns;
  size_t column_count, rows;
} tidegate_data;

/* ---- Models. Threads may share one. ---- */

typedef struct tidegate_model tidegate_model;

/* Settings are "key=value" texts that end with NULL, such as {"target=load", "horizon=24", NULL}. */
tidegate_status tidegate_fit(const tidegate_data* data, const char* const* settings, tidegate_model** model);
/* From a model file, or the run folder that holds one. */
tidegate_status tidegate_load(const char* path, tidegate_model** model);
tidegate_status tidegate_save(const tidegate_model* model, const char* file);
void tidegate_free_model(tidegate_model* model);

/* ---- Forecasts from the end of some data ---- */

typedef struct tidegate_band {
  double level; /* in percent */
  const double *low, *high;
} tidegate_band;

/* One target of one series, with a value for each step. */
typedef struct tidegate_trace {
  const char *series, *target;
  const char* const* times; /* ISO 8601, or step numbers */
  const double* values;
  const tidegate_band* bands; /* narrowest first */
} tidegate_trace;

typedef struct tidegate_forecast {
  size_t steps, trace_count, band_count, note_count;
  const tidegate_trace* traces;
  const char* const* notes; /* what was filled, merged or left out */
} tidegate_forecast;

/* The settings may be NULL. They say how to read data that differs from the training data's, and where to
 * compute. */
tidegate_status tidegate_predict(const tidegate_model* model, const tidegate_data* data,
                                 const char* const* settings, const tidegate_forecast** forecast);
void tidegate_free_forecast(const tidegate_forecast* forecast);

/* ---- Streams: one raw row at a time. Each serves one thread at a time, and may outlive its model. ---- */

typedef struct tidegate_stream tidegate_stream;

/* The text if it is not NULL, and otherwise the number. NaN is missing. */
typedef struct tidegate_cell {
  double number;
  const char* text;
} tidegate_cell;

typedef struct tidegate_stream_layout {
  size_t column_count, future_column_count, future_rows;
  const char* const* columns;        /* the cells of a row, in order; the targets are first */
  const char* const* future_columns; /* those that are known ahead */
} tidegate_stream_layout;

/* Values and bands are [steps][targets]. */
typedef struct tidegate_stream_result {
  size_t steps, targets, band_count;
  const int64_t* times;
  const double* values;
  const tidegate_band* bands;
} tidegate_stream_result;

/* As an offset: the time is on the local clock, or a step number. */
#define TIDEGATE_NO_OFFSET INT32_MIN

/* The series is NULL unless the model is of a long table. The layout lasts as long as the stream. */
tidegate_status tidegate_open_stream(const tidegate_model* model, const char* series,
                                     tidegate_stream** stream);
const tidegate_stream_layout* tidegate_layout(const tidegate_stream* stream);
/* The time is in milliseconds since 1970: in UTC, with the minutes that the local clock is ahead. */
tidegate_status tidegate_push(tidegate_stream* stream, int64_t time, int32_t utc_offset,
                              const tidegate_cell* row, size_t cells);
/* `future` is [future_rows][future_column_count]. The result is the stream's, until its next forecast. */
tidegate_status tidegate_stream_forecast(tidegate_stream* stream, const tidegate_cell* future, size_t cells,
                                         const tidegate_stream_result** result);
/* Forgets every row. */
void tidegate_reset_stream(tidegate_stream* stream);
void tidegate_free_stream(tidegate_stream* stream);

#ifdef __cplusplus
}
#endif

#endif
