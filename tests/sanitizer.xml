<?xml version="1.0" encoding="utf-8"?>
<!-- What compute-sanitizer is not to report. -->
<ComputeSanitizerOutput>
  <!-- A dask-cuda worker asks the driver whether it has a context yet. "No" comes back as an error code. -->
  <record>
    <kind>Api</kind>
    <what>
      <api>cuCtxGetDevice</api>
      <error>CUDA_ERROR_INVALID_CONTEXT</error>
      <result>201</result>
    </what>
  </record>
  <!-- CUDA's Python bindings, which cuDF loads, look up functions that an older driver does not have. -->
  <record>
    <kind>Api</kind>
    <what>
      <api>cuGetProcAddress_v2</api>
      <error>CUDA_ERROR_INVALID_VALUE</error>
      <result>1</result>
    </what>
  </record>
</ComputeSanitizerOutput>
