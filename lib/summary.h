// A run's figures, in words.
#ifndef LIB_SUMMARY_H
#define LIB_SUMMARY_H

#include "lib/report.h"

// The lines that follow a run.
void summary_write(const Run *run, Text *text);
// Those of a run of one launch, as an HTML table.
void summary_write_html(const Run *run, Text *html);
// Where an unfinished run has got to, with no newline.
void summary_progress(const Run *run, Text *text);

#endif
