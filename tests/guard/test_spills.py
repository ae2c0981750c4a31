def test_a_spill_is_read_only_under_the_roots_that_made_it(make_crib, root):
    (root / "other").mkdir()
    spill = str(make_crib().runtime.spills.keep("the site's output"))
    assert "the site's output" in make_crib().ok("file_read", path=spill)
    assert "closed to tools" in make_crib(roots=(str(root / "other"),)).fails(
        "file_read", path=spill
    )
