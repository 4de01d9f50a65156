"""Prints a line for each manifest on standard input that its schema refuses."""

import sys

import kubernetes_validate
import pydantic
import yaml
from cloudcoil.models.keda import v1alpha1 as keda
from cloudcoil.models.prometheus_operator import v1 as prometheus

KUBERNETES = ("1.27", "1.37")
GENERATED_FROM_CRDS = {"keda.sh/v1alpha1": keda, "monitoring.coreos.com/v1": prometheus}


def check(manifest):
    if models := GENERATED_FROM_CRDS.get(manifest["apiVersion"]):
        getattr(models, manifest["kind"]).model_validate(manifest, extra="forbid", by_name=False)
        return
    for version in KUBERNETES:
        kubernetes_validate.validate(manifest, version, strict=True)


if __name__ == "__main__":
    for manifest in yaml.safe_load_all(sys.stdin):
        try:
            check(manifest)
        except (kubernetes_validate.ValidationError, pydantic.ValidationError) as error:
            print(manifest["kind"], repr(getattr(error, "message", str(error))))
