//! Test results as JUnit XML, which CI servers display.

use anyhow::Result;
use dos_sokoban::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use crate::{
    NAME,
    test::{Outcome, headline},
};

/// The report holds no times, so that it is the same bytes on every run.
pub fn report(outcomes: &[Outcome]) -> Result<String> {
    let mut suite = TestSuite::new(NAME);
    for outcome in outcomes {
        let mut status = TestCaseStatus::success();
        if let Some(error) = &outcome.error {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status
                .set_message(headline(error))
                .set_description(printable(format_args!("{error:#}")));
        }
        let mut case = TestCase::new(outcome.name.as_str(), status);
        case.set_classname(NAME);
        if !outcome.log.warnings.is_empty() {
            case.set_system_err(outcome.warnings());
        }
        suite.add_test_case(case);
    }
    Ok(Report::new(NAME).add_test_suite(suite).to_string()?)
}
