"""Builds the package's wheel for pip. It downloads nothing, since judging machines are often offline."""

import base64
import hashlib
import re
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent


def record_line(name: str, content: bytes) -> str:
    digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
    return f"{name},sha256={digest},{len(content)}\n"


def write_wheel(folder: str, files: dict[str, bytes]) -> str:
    version = re.findall(r"project\(opjudge VERSION (\S+)", (HERE.parent / "CMakeLists.txt").read_text())[0]
    facts = f"opjudge-{version}.dist-info"
    files[f"{facts}/METADATA"] = (
        f"Metadata-Version: 2.1\nName: opjudge\nVersion: {version}\nLicense: MIT\nRequires-Python: >=3.10\n"
        "Summary: Judge GPU kernels from Python, through the opjudge command\n"
    ).encode()
    files[f"{facts}/WHEEL"] = b"Wheel-Version: 1.0\nGenerator: opjudge\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    record = "".join(record_line(name, content) for name, content in files.items()) + f"{facts}/RECORD,,\n"
    wheel_name = f"opjudge-{version}-py3-none-any.whl"
    with zipfile.ZipFile(Path(folder, wheel_name), "w") as wheel:
        for name, content in {**files, f"{facts}/RECORD": record.encode()}.items():
            wheel.writestr(name, content)
    return wheel_name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    files = [file for file in sorted((HERE / "opjudge").iterdir()) if file.is_file()]
    return write_wheel(wheel_directory, {f"opjudge/{file.name}": file.read_bytes() for file in files})


def build_editable(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    return write_wheel(wheel_directory, {"opjudge.pth": bytes(HERE) + b"\n"})
