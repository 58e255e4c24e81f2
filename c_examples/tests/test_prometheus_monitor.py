from prometheus_client.parser import text_string_to_metric_families

import example

JOBS = 400
JOB_SECONDS = 0.01


class PrometheusMonitor(example.TestCase):
    def reports(self, pool_name):
        """Each report as Prometheus's own parser reads it."""
        result = example.run(pool_name)
        self.assert_exit(result, 0)
        reports = []
        for text in result.stdout.decode().split("\n\n")[:-1]:
            families = list(text_string_to_metric_families(text))
            self.assertEqual({family.type for family in families}, {"gauge", "counter", "summary"})
            samples = [sample for family in families for sample in family.samples]
            self.assertEqual({sample.labels["pool"] for sample in samples}, {pool_name})
            reports.append({sample.name + sample.labels.get("quantile", ""): sample.value for sample in samples})
        return reports

    def test_follows_the_pool_as_it_grows_and_shrinks(self):
        reports = self.reports("jobs")
        limits = [report["tp_max_threads"] for report in reports]
        self.assertEqual((limits[0], limits[1], limits[-1]), (1, 2, 1))
        self.assertGreater(max(report["tp_threads"] for report in reports), 1)

        completed = [report["tp_completed_tasks_total"] for report in reports]
        self.assertEqual(completed, sorted(completed))
        last = reports[-1]
        self.assertEqual((last["tp_accepted_tasks_total"], completed[-1], last["tp_queued_tasks"]), (JOBS, JOBS, 0))
        self.assertEqual(last["tp_run_time_seconds_count"], JOBS)
        self.assertGreaterEqual(last["tp_run_time_seconds_sum"], JOBS * JOB_SECONDS)
        self.assertGreaterEqual(last["tp_queue_wait_seconds0.99"], last["tp_queue_wait_seconds0.5"])

    def test_a_name_stays_inside_its_label(self):
        self.assertTrue(self.reports('é"} 1\n\nother{a="\\n%s\\'))

    def test_refuses_a_name_that_no_label_can_hold(self):
        self.assert_exit(example.run(b"\xff"), 2, b"must be UTF-8")

    def test_fails_when_it_cannot_write(self):
        self.assert_exit(example.run_onto_full_disk(), 1, b"cannot write")


example.main()
