//! A Vulkan particle renderer for dissolving titles and photo galleries.
