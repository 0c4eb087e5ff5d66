"""The scripts that judge the other tests must not mistake a miss for a pass."""

import tempfile
import unittest
from pathlib import Path
from unittest import mock

import check
import conformance
from project import Tally


class ExpectedFailures(unittest.TestCase):
    def test_a_paragraph_shares_its_reason(self):
        text = "# Only a heading.\n\n# One\n# reason.\na@b\na@c d\n\n# Another.\ne\n"
        self.assertEqual(conformance.parse_expected_failures(text),
                         {"a@b": "One reason.", "a@c d": "One reason.", "e": "Another."})

    def test_a_reason_is_required(self):
        with self.assertRaisesRegex(ValueError, "c has no reason"):
            conformance.parse_expected_failures("# Reason.\na\n\nc\n")


class Judge(unittest.TestCase):
    def verdict(self, status, expected=False, may_skip=False):
        return str(conformance.judge({"t": status}, {"t": "reason"} if expected else {}, may_skip))

    def test_only_a_pass_passes(self):
        self.assertEqual(self.verdict("pass"), "1 passed, 0 failed")
        for status in ("fail", "warn", "skip", "crash", "timeout", "notrun"):
            self.assertEqual(self.verdict(status), "0 passed, 1 failed")
        self.assertEqual(self.verdict("skip", may_skip=True), "0 passed, 0 failed, 1 skipped")

    def test_an_expected_failure_must_fail_in_good_order(self):
        self.assertEqual(self.verdict("fail", expected=True), "0 passed, 0 failed, 1 skipped")
        for status in ("pass", "crash", "timeout"):
            self.assertEqual(self.verdict(status, expected=True), "0 passed, 1 failed")


class Junit(unittest.TestCase):
    def test_counts_each_kind_of_result(self):
        cases = ('<testcase name="a"/><testcase classname="S" name="b"><failure/></testcase>'
                 '<testcase classname="S" name="c"><error/></testcase><testcase name="d"><skipped/></testcase>')
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder) / "report.xml"
            report.write_text(f"<testsuites><testsuite>{cases}</testsuite></testsuites>")
            tally = check.count_junit(report)
        self.assertEqual((tally.passed, tally.failures, tally.skipped), (1, ["S.b", "S.c"], 1))


class Steps(unittest.TestCase):
    def test_a_failure_in_the_background_counts(self):
        steps = {"clang-tidy": lambda: Tally(failures=["late"]), "tests": lambda: Tally(passed=2)}
        with mock.patch.dict(check.STEPS, steps):
            self.assertEqual(check.run_steps(["tests", "clang-tidy"]), Tally(2, ["late"]))


if __name__ == "__main__":
    unittest.main()
