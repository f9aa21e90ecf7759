//! What a compiled shader costs, as its driver reports it through `VK_KHR_pipeline_executable_properties`.

use anyhow::Result;
use ash::{khr, vk};
use serde::Serialize;

use super::device::Device;

// Each driver has its own names. Those of one figure are added up.
const INSTRUCTIONS: &[&str] = &["instructions", "instruction count"];
const REGISTERS: &[&str] = &["vgprs", "gprs", "number of gprs", "registers used", "max live registers"];
const SPILLS: &[&str] = &["spills", "spilled vgprs", "spilled sgprs", "spills to memory", "tmu spills", "stp count"];

/// One stage of one pipeline. A figure is missing where the driver does not give it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ShaderStats {
    pub shader: &'static str,
    pub variant: u32,
    /// The driver's name for the code. It may make several of one shader, such as one for each SIMD width.
    pub executable: String,
    pub instructions: Option<u64>,
    pub registers: Option<u64>,
    pub spills: Option<u64>,
    /// The pipeline's fragment or compute shader, which names it in a [`super::Task`].
    #[serde(skip)]
    pub pipeline: &'static str,
}

/// `shaders` are the pipeline's vertex and fragment shaders, or its compute shader twice.
pub(super) fn query(
    device: &Device,
    pipeline: vk::Pipeline,
    shaders: [&'static str; 2],
    variant: u32,
) -> Result<Vec<ShaderStats>> {
    let api = khr::pipeline_executable_properties::Device::new(&device.instance.raw, &device.raw);
    let whole = vk::PipelineInfoKHR::default().pipeline(pipeline);
    // SAFETY: the extension is enabled, and the pipeline was made to capture statistics.
    let executables = unsafe { api.get_pipeline_executable_properties(&whole) }?;
    let describe = |(index, executable): (u32, vk::PipelineExecutablePropertiesKHR)| {
        let part = vk::PipelineExecutableInfoKHR::default().pipeline(pipeline).executable_index(index);
        // SAFETY: as above, and the driver listed this executable.
        let statistics = unsafe { api.get_pipeline_executable_statistics(&part) }?;
        let sum = |names| statistics.iter().filter_map(|it| count(it, names)).reduce(|sum, count| sum + count);
        Ok(ShaderStats {
            shader: shaders[usize::from(!executable.stages.contains(vk::ShaderStageFlags::VERTEX))],
            variant,
            executable: executable.name_as_c_str()?.to_string_lossy().into_owned(),
            instructions: sum(INSTRUCTIONS),
            registers: sum(REGISTERS),
            spills: sum(SPILLS),
            pipeline: shaders[1],
        })
    };
    (0..).zip(executables).map(describe).collect()
}

fn count(statistic: &vk::PipelineExecutableStatisticKHR, names: &[&str]) -> Option<u64> {
    use vk::PipelineExecutableStatisticFormatKHR as Format;
    let name = statistic.name_as_c_str().ok()?.to_str().ok()?;
    let is_wanted = names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
    if !is_wanted || !matches!(statistic.format, Format::UINT64 | Format::INT64) {
        return None;
    }
    // SAFETY: both formats fill all of the union, and a count is not negative.
    Some(unsafe { statistic.value.u64 })
}
