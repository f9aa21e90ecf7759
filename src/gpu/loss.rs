//! Losing the device or the surface, for real or by an injected fault.

use std::collections::VecDeque;
use std::str::FromStr;

use anyhow::Context;
use ash::prelude::VkResult;
use ash::vk;
use parking_lot::Mutex;
use strum::{Display, EnumString, VariantNames};

/// How many frames are shown before each planned failure, to prove that the show went on.
const FRAMES_BETWEEN_FAULTS: u32 = 3;

/// Process-wide, because the plan outlives the devices that it breaks.
static PLAN: Mutex<FaultPlan> = Mutex::new(FaultPlan { planned: VecDeque::new(), frames_shown: 0 });

/// What must be made anew after an error.
#[derive(Clone, Copy, PartialEq)]
pub enum Loss {
    Surface,
    Device,
}

impl Loss {
    /// None for an error that did not come from the driver.
    pub fn of(error: &anyhow::Error) -> Option<Self> {
        let code = error.chain().find_map(|cause| cause.downcast_ref::<vk::Result>())?;
        Some(if *code == vk::Result::ERROR_SURFACE_LOST_KHR { Self::Surface } else { Self::Device })
    }
}

/// The calls that can fail while a window plays: those of every frame, then those of a new swapchain or scene.
#[derive(Clone, Copy, PartialEq, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Call {
    WaitForFence,
    Acquire,
    ResetPool,
    BeginCommands,
    EndCommands,
    ResetFence,
    Submit,
    Present,
    QuerySurface,
    CreateSwapchain,
    Allocate,
}

#[derive(Clone, Copy, Display, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case")]
enum Failure {
    DeviceLost,
    SurfaceLost,
    OutOfDate,
    OutOfMemory,
    Timeout,
}

/// One call that is to fail once, written `CALL=FAILURE`.
#[derive(Clone, Copy)]
pub struct InjectedFault(Call, Failure);

struct FaultPlan {
    planned: VecDeque<InjectedFault>,
    frames_shown: u32,
}

impl FromStr for InjectedFault {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let parts = text.split_once('=').and_then(|(call, failure)| call.parse().ok().zip(failure.parse().ok()));
        let (call, failure) = parts.with_context(|| {
            format!("write one of {}, then =, then one of {}", Call::VARIANTS.join(", "), Failure::VARIANTS.join(", "))
        })?;
        Ok(Self(call, failure))
    }
}

impl InjectedFault {
    /// Makes these fail, one after another.
    pub fn plan(faults: &[Self]) {
        PLAN.lock().planned.extend(faults);
    }
}

impl Call {
    /// Makes the call, unless a planned fault has it fail.
    pub(super) fn make<T>(self, call: impl FnOnce() -> VkResult<T>) -> VkResult<T> {
        let mut plan = PLAN.lock();
        // These come only while something is being set up, which no frame interrupts.
        let is_setup = matches!(self, Self::QuerySurface | Self::CreateSwapchain | Self::Allocate);
        let is_due = is_setup || plan.frames_shown >= FRAMES_BETWEEN_FAULTS;
        let Some(InjectedFault(_, failure)) = plan.planned.pop_front_if(|fault| is_due && fault.0 == self) else {
            plan.frames_shown = plan.frames_shown.saturating_add((self == Self::Present).into());
            drop(plan);
            return call();
        };
        plan.frames_shown = 0;
        log::warn!("drill: {self}={failure}");
        Err(match failure {
            Failure::DeviceLost => vk::Result::ERROR_DEVICE_LOST,
            Failure::SurfaceLost => vk::Result::ERROR_SURFACE_LOST_KHR,
            Failure::OutOfDate => vk::Result::ERROR_OUT_OF_DATE_KHR,
            Failure::OutOfMemory => vk::Result::ERROR_OUT_OF_DEVICE_MEMORY,
            Failure::Timeout => vk::Result::TIMEOUT,
        })
    }
}
