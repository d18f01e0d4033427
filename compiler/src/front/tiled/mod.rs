pub(super) const FRONT: super::Front = super::ldtk::FRONT;
