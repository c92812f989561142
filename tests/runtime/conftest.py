from tests.runtime.bench import bench, runtime_copy  # noqa: F401
