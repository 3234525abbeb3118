# The words of which laboratories make their marker labels. A label is a side and a site's word,
# perhaps with an aspect, a number and a suffix: L_Knee_Med, RMMAL, ankle_l, r_calc_study.
# Case and separators do not count. Words stand in order of preference, and a word may belong to
# several sites: the geometry decides.
format_version: 1

sides:
  left: [left, lt, lx, l, gauche, g]
  right: [right, rt, rx, r, droite, droit, d]
aspects:
  lateral: [lateral, lat, la, outer, out, ext, l]
  medial: [medial, med, me, inner, int, in, m]
  centre: [jointcentre, jointcenter, centre, center, joint, jc]
# These may stand before a cluster's stem.
positions: [lateral, lat, l, anterior, ant, a, front, f, posterior, post, upper, lower, superior,
            sup, inferior, inf, proximal, prox, distal, dist, mid, cluster]
suffixes: [study, marker, mkr]
# French labels of two letters, such as GD for genou droit: one of these, and then G or D.
initials: {b: asis, f: cuisse, g: genou, j: jambe, c: cheville, p: forefoot, e: epaule}

# `level` is where a site may lie along a straight leg: 0 at the foot and 1 at the pelvis.
# `words` leave the aspect open, and those under `lateral`, `medial` and `centre` state it.
# `stems` may be followed by anything. `midline` sites need no side.
sites:
  asis:
    level: [0.85, 1.15]
    words: [asis, asi, ias, sias, eias, asip, antsupiliacspine, anteriorsuperioriliacspine,
            fwt, frontwaist, waistfront, pelvisfront, frontpelvis]
  psis:
    level: [0.8, 1.25]
    words: [psis, psi, ips, sips, eips, postsupiliacspine, posteriorsuperioriliacspine,
            bwt, backwaist, waistback, pelvisback, backpelvis,
            backasis, asisback, postasis, rearasis]
  sacrum:
    midline: true
    level: [0.8, 1.25]
    words: [sacrum, sacral, sacr, sacro, sac, vsacral, vsacrum, vsacr, vsac, midpsis, mpsis, psis,
            s2, s1, ss, waistback]
  hip:
    level: [0.75, 1.1]
    words: [hip]
    centre: [hjc]
    lateral: [greatertrochanter, trochanter, gtrochanter, gtroch, gtroc, gtro, gtr, gt, troch,
              troc, tro, ftc]
  knee:
    level: [0.37, 0.63]
    words: [knee, kne, kn, femoralepicondyle, epicondyle, femoralcondyle, condyle, femepi, femcon,
            cond, con, epic, epi, ep, fe, fc, kj, genou]
    lateral: [fle, lek, kl, lk, le, kneelatepicondyle, femlatcond, cde]
    medial: [fme, mek, km, mk, me, kni, kneemedepicondyle, femmedcond, cdi]
    centre: [kjc]
  ankle:
    level: [-0.08, 0.16]
    words: [ankle, ankl, ank, malleolus, malleoli, malleo, mall, mal, ma, ml, ak, an, aj, malleole,
            cheville]
    lateral: [fal, al, lm, la, ane]
    medial: [tam, med, am, mm, ani]
    centre: [ajc]
  heel:
    level: [-0.15, 0.12]
    words: [heel, hee, calcaneus, calcaneous, calc, cal, fcc, ca, hl, heelback, heelpost,
            postheel, heelbottom, heelinf, heeltop, heelsup, talon, tln, he]
  # The heads of the metatarsals: the fifth is lateral, the first medial and the second central.
  # Davis's "met" is the fifth.
  forefoot:
    level: [-0.2, 0.15]
    words: [toe, toes, forefoot, metatarsal, meta, mtp, mth, toebase, to]
    centre: [mt2, met2, meta2, mth2, mtp2, mh2, fm2, fmt2, m2, 2mt, 2mth, 2mh, 2met, 2meta, smh,
             d2mt, metatarsal2, 2ndmet, 2nd, forefoot2, mt2h, sm, iimh, mt3, met3, meta3]
    lateral: [mt5, met5, meta5, mth5, mtp5, mh5, fm5, fmt5, m5, 5mt, 5mth, 5mtp, 5mh, 5met, 5meta,
              5m, vmh, vm, d5mt, d5m, p5mt, toe5, to5, metatarsal5, 5thmet, 5thmetatarsal,
              fifthmetatarsal, 5th, forefoot5, mt5h, tar, fl, met]
    medial: [mt1, met1, meta1, mth1, mtp1, mh1, fm1, fmt1, m1, 1mt, 1mth, 1mtp, 1mh, 1met, 1meta,
             1m, fmh, d1mt, d1m, p1mt, metatarsal1, 1stmet, 1stmetatarsal,
             firstmetatarsal, 1st, forefoot1, mt1h, tari, fm, imh]
  toe_tip:
    level: [-0.25, 0.15]
    words: [toetip, tiptoe, footindex, foottip, iit]
    medial: [bigtoe, hallux, hlx, hal]
    lateral: [smalltoe, littletoe]

  pelvis_cluster:
    midline: true
    level: [0.8, 1.3]
    words: [p, pv, ic, ict]
    stems: [pelv, sacr, iliac, ilcr, crest]
  thigh_cluster:
    level: [0.45, 0.86]
    words: [t]
    stems: [th, femur, upperleg, cuisse, css, wand, bar]
  shank_cluster:
    level: [0.03, 0.55]
    words: [s, tt, ttc, fax, hf, fh]
    stems: [sh, sk, ti, tb, tub, fib, calf, lowerleg, leg, jambe, wand, bar]
  foot_cluster:
    level: [-0.2, 0.15]
    stems: [foo, ft, midfoot, hindfoot, rearfoot, latfoot, lateralfoot, mf, cun, nav, heel, cal]

  neck:
    midline: true
    level: [0.9, 2.2]
    words: [c7, cv7, neck, t1]
  head:
    midline: true
    level: [0.9, 2.5]
    words: [fhd, bhd, hdf, hdb, temple, ear, glab, forehead, tophead, fronthead, rearhead, backhead]
    stems: [head]
  shoulder:
    level: [0.9, 2.2]
    words: [shoulder, shouldertop, should, shou, sho, acromion, acromium, acrom, acro, acr, ac, saj, sae, sat,
            shl, sh, a, epaule, epl]
  elbow:
    level: [0.65, 2.5]
    words: [elbow, elbo, elb, el, cub, epicondyle, epi, coude]
    lateral: [hle]
    medial: [hme]
    centre: [ejc]
  wrist:
    level: [0.3, 3.0]
    words: [wrist, wris, wri, wr, poignet, pgt]
    lateral: [wra, wrr, rsp, radius, faradius, wristradius, wristrad, radial, rad]
    medial: [wrb, wru, usp, uhe, ulna, faulna, wristulna, wristuln, ulnar, uln]
    centre: [wjc]
