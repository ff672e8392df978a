import re
from pathlib import Path
from typing import Any

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy


class Strictly(ConanFile):
    name = "strictly"
    description = "Typed, structured output from language models"
    license = "BSL-1.0"
    topics = ("json-schema", "llm", "constrained-decoding", "header-only")
    package_type = "header-library"
    settings: Any = ("os", "arch", "compiler", "build_type")
    exports_sources = ("include/*", "cmake/strictly-compiled.cmake", "LICENSE")
    no_copy_source = True

    def set_version(self) -> None:
        project = Path(self.recipe_folder, "CMakeLists.txt").read_text()
        self.version = re.findall(r"project\(strictly VERSION (\S+)", project)[0]

    def requirements(self) -> None:
        self.requires("boost/[>=1.91.0]")

    def validate(self) -> None:
        check_min_cppstd(self, 23)

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "cmake/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder, "licenses"))

    def package_info(self) -> None:
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        self.cpp_info.set_property("cmake_build_modules", ["cmake/strictly-compiled.cmake"])
        if self.settings.os in ("Linux", "FreeBSD"):
            self.cpp_info.system_libs = ["pthread"]
        if "boost" in self.dependencies:
            self.cpp_info.requires = ["boost::json"]
        else:  # the profile takes Boost from the system, with [platform_requires]
            self.cpp_info.system_libs.append("boost_json")
