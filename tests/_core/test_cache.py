import platformdirs

from lookwalk import datasets
from lookwalk._core.cache import cache_root


def test_by_default_no_data_set_shares_a_folder_with_a_cache(monkeypatch):
    monkeypatch.delenv("LOOKWALK_CACHE")
    monkeypatch.delenv("LOOKWALK_DATA")
    caches = cache_root().resolve()
    for name in datasets.CREDITS:
        downloads = datasets.data_folder() / name
        assert not downloads.is_relative_to(caches)
        assert not caches.is_relative_to(downloads)


def test_the_tests_stay_out_of_the_users_cache():
    assert not cache_root().is_relative_to(platformdirs.user_cache_path("lookwalk"))
