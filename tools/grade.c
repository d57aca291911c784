// simt grade: grade submissions against an assignment. The work is done in grader/.
#include "tools/common/console.h"
#include "tools/grader/base/tasks.h"
#include "tools/grader/export/export.h"
#include "tools/grader/options.h"

static const Option grading_options[] = {
    {OPTION(GradeOptions, jobs, NUMBER, "--jobs", "N"), .alias = "-j", .least = 1, .most = 512,
     .help = "Grade N submissions at a time. The default is one for each core."},
    {OPTION(GradeOptions, tests, LIST, "--test", "NAME"),
     .help = "Run only this test, or this group of tests. It may be repeated."},
    {OPTION(GradeOptions, keep, TEXT, "--keep", "DIR"),
     .help = "Save the assembly that one submission's compiler writes, as DIR/TEST.s."},
    {OPTION(GradeOptions, reveal, FLAG, "--reveal", NULL),
     .help = "Treat hidden tests as public ones."},
    {OPTION(GradeOptions, resume, FLAG, "--resume", NULL),
     .help = "Add to the --json file, grading only what it lacks and what has changed."},
    {OPTION(GradeOptions, time_budget, NUMBER, "--time-budget", "SECONDS"), .least = 1,
     .most = 1000000,
     .help = "Stop grading a submission after so long, and report the tests that finished. A "
             "package's default is 540."},
    {0},
};

static const Option report_options[] = {
    {OPTION(GradeOptions, json, TEXT, "--json", "FILE"),
     .help = "Write every result, as they come. A regrade is merged into the file."},
    {OPTION(GradeOptions, csv, TEXT, "--csv", "FILE"), .help = "Write a gradebook."},
    {OPTION(GradeOptions, cycles, FLAG, "--cycles", NULL),
     .help = "Add each test's cycles to that."},
    {OPTION(GradeOptions, gradebook, TEXT, "--gradebook", "FILE"),
     .help = "Have --csv write what Canvas or Moodle imports, from this file that it exported."},
    {OPTION(GradeOptions, column, TEXT, "--column", "NAME"),
     .help = "The assignment in that file, if it has several."},
    {OPTION(GradeOptions, leaderboard, TEXT, "--leaderboard", "FILE"),
     .help = "Rank those who pass by their cycles, as CSV."},
    {OPTION(GradeOptions, junit, TEXT, "--junit", "FILE"), .help = "Write JUnit XML."},
    {OPTION(GradeOptions, gradescope, TEXT, "--gradescope", "FILE"),
     .help = "Write one submission's results.json for Gradescope."},
    {OPTION(GradeOptions, against, TEXT, "--against", "FILE"),
     .help = "List the scores that differ from those in an earlier --json file."},
    {OPTION(GradeOptions, student_paths, FLAG, "--student-paths", NULL),
     .help = "Write the commands in feedback for a folder that holds both the assignment and the "
             "student's work."},
    {OPTION(GradeOptions, verbose, FLAG, "--verbose", NULL), .alias = "-v",
     .help = "Show each submission's feedback, even for a class."},
    {OPTION(GradeOptions, quiet, FLAG, "--quiet", NULL), .alias = "-q",
     .help = "Leave out the tables and the progress line."},
    {0},
};

static const Option instructor_options[] = {
    {OPTION(GradeOptions, init, FLAG, "--init", NULL),
     .help = "Write a starter assignment, here or in the folder or .yaml file given."},
    {OPTION(GradeOptions, compiler, FLAG, "--compiler", NULL),
     .help = "Make that an assignment for compilers."},
    {OPTION(GradeOptions, validate, FLAG, "--validate", NULL),
     .help = "Check the assignment, and that its references earn full marks."},
    {OPTION(GradeOptions, public, TEXT, "--public", "DIR"),
     .help = "Write the students' copy, without references or hidden tests."},
    {OPTION(GradeOptions, package, TEXT, "--package", "FILE"),
     .help = "Write an autograder for Gradescope, as a zip file."},
    {OPTION(GradeOptions, static_program, TEXT, "--static", "FILE"),
     .help = "A static simt for x86-64 Linux to put in that zip, in place of this one."},
    {OPTION(GradeOptions, merge, FLAG, "--merge", NULL),
     .help = "Join the --json files given, in place of an assignment and submissions."},
    {0},
};

static const Option sandbox_options[] = {
    {OPTION(GradeOptions, sandbox, TEXT, "--sandbox", "KIND"),
     .help = "Insist on bubblewrap, landlock, user or none. The default, auto, is the first of "
             "the three sandboxes that works."},
    {OPTION(GradeOptions, allowed, LIST, "--allow", "DIR"),
     .help = "Let builds read DIR, such as a toolchain outside /usr and /opt."},
    {OPTION(GradeOptions, variables, LIST, "--pass-env", "NAME"),
     .help = "Give builds this environment variable."},
    {0},
};

// NULL if the options and operands go together.
static const char *misuse(const GradeOptions *options, size_t operands) {
    bool prepares = options->validate || options->public || options->package;
    bool reports = options->json || options->csv || options->junit || options->gradescope ||
                   options->against || options->leaderboard;
    if (options->init + options->merge + prepares > 1)
        return "--init and --merge go with no other of --init, --merge, --validate, --public and "
               "--package";
    if ((options->init || prepares) && reports)
        return "nothing is being graded, so there are no results to report";
    if (options->compiler && !options->init)
        return "--compiler goes with --init";
    if ((options->gradebook || options->cycles) && !options->csv)
        return "--gradebook and --cycles need the --csv file to write";
    if (options->gradebook ? options->cycles : options->column != NULL)
        return "--gradebook goes with --column, and not with --cycles";
    if (options->init)
        return operands > 1 ? "--init takes one folder or file name" : NULL;
    if (options->merge)
        return operands == 0 ? "--merge needs the files that --json wrote" : NULL;
    if (prepares && options->reveal)
        return "--reveal is only for grading";
    if (prepares)
        return operands != 1 ? "--validate, --public and --package take an assignment alone" : NULL;
    if (options->resume && !options->json)
        return "--resume needs the --json file to go on from";
    if (options->keep && options->resume)
        return "--keep saves only what is compiled, so it does not go with --resume";
    if (options->keep && operands > 2)
        return "--keep takes one submission";
    return operands < 2 ? "'simt grade' needs ASSIGNMENT SUBMISSION..." : NULL;
}

static ExitStatus dispatch(Invocation *invocation) {
    const GradeOptions *options = invocation->options;
    if (options->init) {
        const char *place = invocation->operands.count ? invocation->operands.items[0] : ".";
        return export_starter(invocation->pool, place, options->compiler, &invocation->out,
                              &invocation->diagnostics)
                   ? STATUS_DONE
                   : STATUS_BAD_INPUT;
    }
    if (options->merge)
        return grade_merge(invocation);
    return options->validate || options->public || options->package ? grade_prepare(invocation)
                                                                    : grade_submissions(invocation);
}

static ExitStatus grade(Invocation *invocation) {
    const char *mistake = misuse(invocation->options, invocation->operands.count);
    if (mistake) {
        diag_error(&invocation->diagnostics, NO_SPAN, "%s", mistake);
        text_add(&invocation->diagnostics.text, "'simt grade --help' shows how to use it.\n");
        return STATUS_BAD_USAGE;
    }
    tasks_catch_signals();
    ExitStatus status = dispatch(invocation);
    if (tasks_are_stopped()) {
        console_write(invocation->out.bytes, invocation->out.length);
        console_finish(&invocation->diagnostics);
        console_report(&invocation->diagnostics);
    }
    tasks_obey_signal();
    return status;
}

const Command grade_command = {
    .name = "grade",
    .operands = "ASSIGNMENT SUBMISSION...",
    .most_operands = ANY_NUMBER,
    .summary = "Grade kernels or compilers on their results and cycles.",
    .description = "ASSIGNMENT is a YAML file of tests. A SUBMISSION is a folder, a .zip or "
                   ".tar.gz file, or one assembly file; a "
                   "download from Canvas, Moodle or GitHub Classroom is a whole class. One "
                   "submission gets feedback on each test, and several get a table.\n"
                   "The exit status is 0 whenever grading was done, whatever the scores.",
    .examples = "simt grade --init lab1\n"
                "simt grade lab1/assignment.yaml --validate --public handout\n"
                "simt grade lab1/assignment.yaml class/* --json results.json --csv grades.csv",
    .groups = (const OptionGroup[]){{"Grading", grading_options, 0},
                                    {"Results", report_options, 0},
                                    {"Preparing and joining", instructor_options, 0},
                                    {"The sandbox", sandbox_options, 0},
                                    {0}},
    .options_size = sizeof(GradeOptions),
    .run = grade,
};
