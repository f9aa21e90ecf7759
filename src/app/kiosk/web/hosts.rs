//! Which `Host` headers are ours. A foreign site can point its own name at this machine, and then read what it is sent.

use std::net::IpAddr;

use hyper::http::uri::Authority;

/// Without its domain.
pub fn machine_name() -> String {
    gethostname::gethostname().to_string_lossy().split('.').next().unwrap_or_default().to_owned()
}

/// `own_address` is the one that the client has reached.
pub fn is_ours(host: &str, own_address: IpAddr, further_names: &[String]) -> bool {
    let Some(authority) = host.parse::<Authority>().ok().filter(|_| !host.contains('@')) else { return false };
    let (name, machine) = (authority.host().trim_matches(['[', ']']).trim_end_matches('.'), machine_name());
    let whole_name = gethostname::gethostname().to_string_lossy().into_owned();
    let own_names = ["localhost".into(), format!("{machine}.local"), machine, whole_name];
    name.parse::<IpAddr>().is_ok_and(|it| it.is_loopback() || it.is_unspecified() || it == own_address.to_canonical())
        || own_names.iter().chain(further_names).any(|own| own.eq_ignore_ascii_case(name))
}
